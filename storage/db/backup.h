// A whole store as one file, taken while it runs. It holds every key as it stood at one instant,
// which is a state that a crash could have left, so the restored store recovers as from one.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "storage/db/database.h"

namespace reel {

// For one thread at a time.
class Backup {
 public:
  explicit Backup(std::shared_ptr<const Database> database) : snapshot_(std::move(database)) {}

  // Returns the file's next bytes, up to a megabyte of them. Requires: !done().
  absl::StatusOr<std::string> Next();
  bool done() const { return read_all_ && unsent_.empty(); }

 private:
  absl::Status ReadPage();

  const Database::Snapshot snapshot_;
  std::string next_key_;
  uint64_t pages_ = 0;
  bool read_all_ = false;
  std::string unsent_;
};

}  // namespace reel
