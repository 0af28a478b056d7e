#include "storage/repair/damaged_db.h"

#include <algorithm>

namespace reel {

absl::Status DamagedDb::Scan(std::string_view prefix, std::string_view from,
                             const Database::Visitor& visit) {
  std::optional<std::string> next(from);
  const auto visit_and_advance = [&](std::string_view key, std::string_view value) {
    next->assign(key);
    next->push_back('\0');  // This makes it the first key after `key`.
    return visit(key, value);
  };
  while (next) {
    const std::string start = *next;
    absl::Status status = database_->Scan(prefix, start, Direction::kForward, visit_and_advance);
    if (!absl::IsDataLoss(status)) return status;
    damage_.Update(status);
    next = SkipDamage(prefix, *next);
  }
  return absl::OkStatus();
}

// RocksDB does not say where a bad block ends. So this takes the key as a long number, sets its
// bits from the least up until a seek succeeds, and then clears again each one that it can.
std::optional<std::string> DamagedDb::SkipDamage(std::string_view prefix, std::string from) const {
  constexpr size_t kLongerThanAnyRunsKey = 64;
  from.resize(std::max(from.size(), kLongerThanAnyRunsKey));
  std::string key = from;
  const auto set = [&](size_t bit, bool on) {
    char& byte = key[key.size() - 1 - bit / 8];
    const int mask = 1 << (bit % 8);
    byte = static_cast<char>(on ? byte | mask : byte & ~mask);
  };
  const auto is_readable = [&] {
    if (key <= from) return false;
    const auto stop = [](auto /*key*/, auto /*value*/) { return false; };
    return database_->Scan(prefix, key, Direction::kForward, stop).ok();
  };
  size_t bits = 0;
  while (!is_readable()) {
    if (bits == 8 * key.size()) return std::nullopt;
    set(bits, /*on=*/true);
    ++bits;
  }
  while (bits > 0) {
    --bits;
    set(bits, /*on=*/false);
    if (!is_readable()) set(bits, /*on=*/true);
  }
  return key;
}

}  // namespace reel
