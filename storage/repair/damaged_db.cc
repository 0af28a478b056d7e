#include "storage/repair/damaged_db.h"

#include <algorithm>

namespace reel {

absl::Status DamagedDb::Scan(std::string_view prefix, std::string_view from,
                             const Database::Visitor& visit) {
  for (std::optional<std::string> next(from); next; next = Beyond(prefix, *next)) {
    absl::Status status = database_->Scan(prefix, std::string(*next), Direction::kForward,
                                          [&](std::string_view key, std::string_view value) {
                                            next->assign(key).push_back('\0');
                                            return visit(key, value);
                                          });
    if (!absl::IsDataLoss(status)) return status;
    damage_.Update(status);
  }
  return absl::OkStatus();
}

// RocksDB does not say where a bad block ends. So this takes the key as a long number, sets its
// bits from the least up until a seek succeeds, and then clears again each one that it can.
std::optional<std::string> DamagedDb::Beyond(std::string_view prefix, std::string from) const {
  constexpr size_t kLongerThanAnyRunsKey = 64;
  from.resize(std::max(from.size(), kLongerThanAnyRunsKey));
  std::string key = from;
  const auto set = [&](size_t bit, bool on) {
    char& byte = key[key.size() - 1 - bit / 8];
    byte = static_cast<char>(on ? byte | 1 << bit % 8 : byte & ~(1 << bit % 8));
  };
  const auto readable = [&] {
    return key > from && database_
                             ->Scan(prefix, key, Direction::kForward,
                                    [](auto /*key*/, auto /*value*/) { return false; })
                             .ok();
  };
  size_t bits = 0;
  while (!readable()) {
    if (bits == 8 * key.size()) return std::nullopt;
    set(bits++, true);
  }
  while (bits-- > 0) {
    set(bits, false);
    if (!readable()) set(bits, true);
  }
  return key;
}

}  // namespace reel
