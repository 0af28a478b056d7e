// A whole store as one file, taken while it runs. It holds every key as it stood at one instant,
// which is a state that a crash could have left, so the restored store recovers as from one.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "storage/db/database.h"

namespace reel {

class Backup {
 public:
  explicit Backup(std::shared_ptr<const Database> database) : snapshot_(std::move(database)) {}

  // The file's next bytes, up to a megabyte of them.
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

// Makes a store in a directory that has none. It appears whole or not at all. A cluster's shard
// goes where a node would look for it. Gives where it went.
absl::StatusOr<std::filesystem::path> Restore(const std::filesystem::path& backup,
                                              const std::filesystem::path& directory);

}  // namespace reel
