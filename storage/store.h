// Matches, their chunks and the index of their events.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/v1/record.pb.h"
#include "reel/v1/store.pb.h"
#include "storage/database.h"
#include "storage/view.h"

namespace reel {

// One thread at a time may call Apply. The rest may be called from any, at any time.
class Store {
 public:
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& directory,
                                                     const DatabaseOptions& options = {});

  // The only way in which a store changes. Applies the records in order, in one synced write, and
  // says of each whether it was accepted. The outcome depends on the store and the records alone.
  // If the call itself fails, nothing has been promised, and the records may be sent again.
  absl::StatusOr<std::vector<absl::Status>> Apply(std::span<const v1::Record> records);

  // The view must not outlive the store.
  absl::StatusOr<std::unique_ptr<StoredView>> View(const std::string& match) const;

  // Visits matches, newest first, for as long as `visit` returns true: all of them, or those whose
  // roster or indexed events name `player`. It is given a `from` that would start with that match.
  absl::Status Browse(
      const std::string& player, const std::string& from,
      const std::function<bool(std::string_view from, const v1::Header& listing)>& visit) const;
  absl::StatusOr<std::vector<std::string>> LiveMatches() const;

 private:
  explicit Store(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  std::unique_ptr<Database> database_;
};

}  // namespace reel
