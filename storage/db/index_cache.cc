#include "storage/db/index_cache.h"

#include <algorithm>

#include "core/model/topics.h"
#include "core/model/wire.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

constexpr size_t kMaxIndexCacheBytes = 64 << 10;

size_t MemoryOfPair(std::string_view key, std::string_view value) {
  constexpr size_t kNodeBytes = 112;
  return kNodeBytes + key.size() + value.size();
}

// If the key is under a topic of deaths, this returns what follows the topic, which starts with a
// tick.
std::optional<std::string_view> AfterTopicOfDeaths(std::string_view key) {
  if (!key.starts_with(keys::Topics(""))) return std::nullopt;
  const uint64_t topic_size = keys::Number(key.substr(1));
  key.remove_prefix(std::min(key.size(), 1 + sizeof(topic_size)));
  if (!key.starts_with(topics::DeathsOf("")) || key.size() < topic_size) return std::nullopt;
  return key.substr(topic_size);
}

}  // namespace

void IndexCache::Load(const Database& database, const std::string& data) {
  *this = {};
  is_usable_ = true;
  for (const std::string& index : {keys::Topics(""), keys::Players("")}) {
    const auto add = [&](std::string_view key, std::string_view value) {
      Add(index + std::string(key), value);
      return is_usable_;
    };
    if (!database.Scan(data + index, add).ok()) *this = {};
  }
}

void IndexCache::Add(std::string_view key, std::string_view value) {
  if (!is_usable_) return;
  const auto [pair, is_new] = pairs_.try_emplace(std::string(key));
  if (!is_new) memory_bytes_ -= MemoryOfPair(key, pair->second);
  pair->second = value;
  memory_bytes_ += MemoryOfPair(key, value);
  if (memory_bytes_ > kMaxIndexCacheBytes) *this = {};
}

void IndexCache::ForgetDeathsBefore(Tick tick) {
  if (tick <= deaths_from_) return;
  deaths_from_ = tick;
  std::erase_if(pairs_, [&](const auto& pair) {
    const std::optional<std::string_view> rest = AfterTopicOfDeaths(pair.first);
    const bool is_old = rest && static_cast<Tick>(keys::Number(*rest)) < tick;
    if (is_old) memory_bytes_ -= MemoryOfPair(pair.first, pair.second);
    return is_old;
  });
}

bool IndexCache::HasPlayer(std::string_view player) const {
  const std::string prefix = keys::RosterOf("", player);
  const auto first = pairs_.lower_bound(prefix);
  return first != pairs_.end() && first->first.starts_with(prefix);
}

bool IndexCache::HasName(std::string_view player, std::string_view name) const {
  if (!HasPlayer(player)) return false;
  const auto past = pairs_.lower_bound(keys::PrefixEnd(keys::RosterOf("", player)));
  v1::Player last;
  return ParseQuietly(std::prev(past)->second, last) && last.name() == name;
}

std::optional<IndexCache::Pairs> IndexCache::Scan(std::string_view prefix, std::string_view from,
                                                  Direction direction) const {
  const bool is_forward = direction == Direction::kForward;
  const Tick earliest = is_forward ? static_cast<Tick>(keys::Number(from)) : 0;
  if (!is_usable_ || (earliest < deaths_from_ && AfterTopicOfDeaths(prefix))) return std::nullopt;

  Pairs found;
  auto pair = pairs_.lower_bound(prefix);
  for (; pair != pairs_.end() && pair->first.starts_with(prefix); ++pair) {
    const std::string_view rest = std::string_view(pair->first).substr(prefix.size());
    if (is_forward ? rest >= from : rest <= from) found.emplace_back(rest, pair->second);
  }
  if (!is_forward) std::ranges::reverse(found);
  return found;
}

}  // namespace reel
