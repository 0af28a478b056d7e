// What can still be read of a damaged database.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"

#include "storage/db/database.h"

namespace reel {

class DamagedDb {
 public:
  explicit DamagedDb(std::shared_ptr<const Database> database) : database_(std::move(database)) {}

  // As Database::Scan, but it goes on past what cannot be read.
  absl::Status Scan(std::string_view prefix, std::string_view from, const Database::Visitor& visit);
  // Empty if it is absent or cannot be read.
  std::string Get(std::string_view key) const {
    return database_->Get(key).value_or(std::nullopt).value_or("");
  }

  // The first damage that a scan has met.
  const absl::Status& damage() const { return damage_; }

 private:
  // Returns the first key at which reading can go on, after it has failed at `from`.
  std::optional<std::string> SkipDamage(std::string_view prefix, std::string from) const;

  const std::shared_ptr<const Database> database_;
  absl::Status damage_;
};

}  // namespace reel
