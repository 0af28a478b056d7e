#include "cli/erasure/player_mask.h"

#include <glib.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/audience.h"
#include "storage/db/folding.h"

namespace reel {
namespace {

// A smaller number is as likely to be a score or a count as an id. Aliases start just below this,
// where a float and a 32-bit int still hold them exactly.
constexpr int64_t kLeastLargeNumber = 1 << 24;
constexpr int64_t kFirstAliasNumber = 16'000'000;
// A shorter text would turn up in binary data by chance.
constexpr size_t kLeastBytesToOverwrite = 4;

std::optional<int64_t> AsNumber(const std::string& text) {
  int64_t number = 0;
  const bool is_number = absl::SimpleAtoi(text, &number) && std::to_string(number) == text;
  return is_number ? std::optional(number) : std::nullopt;
}

bool IsWorthSeeking(const std::string& text) {
  const bool is_blank = text.find_first_not_of(' ') == std::string::npos;
  return !is_blank && AsNumber(text).value_or(kLeastLargeNumber) >= kLeastLargeNumber;
}

// Games that descend from Quake let players put codes such as ^1 anywhere in their names, and a
// roster has the names without them.
std::string WithoutColourCodes(std::string_view text) {
  std::string plain;
  for (const char byte : text) {
    if (absl::ascii_isdigit(byte) && plain.ends_with('^')) {
      plain.pop_back();
    } else {
      plain += byte;
    }
  }
  return plain;
}

// A pattern for the text, with any colour codes. Requires: the text is UTF-8.
std::string InAnyColours(const std::string& text) {
  std::string pattern;
  for (const char* at = text.data(); at < text.data() + text.size(); at = g_utf8_next_char(at)) {
    pattern += fmt::format(R"((?:\^\d)*\x{{{:x}}})", g_utf8_get_char(at));
  }
  return pattern;
}

// A pattern for the text where no letter runs on into it. Scripts that have no spaces between their
// words, such as Japanese, have no such letters. `joiners` are more characters that count as
// letters.
std::string AsWord(const std::string& text, std::string_view joiners) {
  const std::string letter = fmt::format(R"([\p{{Latin}}\p{{Cyrillic}}\p{{Greek}}\d{}])", joiners);
  return fmt::format("(?:(?<!{0})|(?!{0})){1}(?:(?!{0})|(?<!{0}))", letter, InAnyColours(text));
}

}  // namespace

class PlayerMask::Pattern {
 public:
  explicit Pattern(const std::string& pattern)
      : regex_(g_regex_new(pattern.c_str(), G_REGEX_CASELESS, {}, nullptr), g_regex_unref) {}

  bool is_valid() const { return regex_ != nullptr; }

  // Gives each match, in order. Requires: the text is UTF-8.
  std::vector<std::string_view> FindAll(std::string_view text) const {
    std::vector<std::string_view> found;
    GMatchInfo* info = nullptr;
    g_regex_match_full(regex_.get(), text.data(), std::ssize(text), 0, {}, &info, nullptr);
    for (; g_match_info_matches(info) != 0; g_match_info_next(info, nullptr)) {
      int start = 0;
      int end = 0;
      g_match_info_fetch_pos(info, 0, &start, &end);
      found.push_back(text.substr(start, end - start));
    }
    g_match_info_free(info);
    return found;
  }

 private:
  const std::unique_ptr<GRegex, decltype(&g_regex_unref)> regex_;
};

absl::StatusOr<PlayerMask> PlayerMask::Make(const std::string& id,
                                            const std::set<std::string>& names,
                                            const std::set<std::string>& others) {
  PlayerMask mask;
  mask.id_ = id;
  const std::optional<int64_t> number = AsNumber(id);
  if (number >= kLeastLargeNumber) mask.large_number_ = number;
  int64_t count = 0;
  do {
    ++count;
    mask.alias_number_ = kFirstAliasNumber + count;
    mask.alias_name_ = fmt::format("erased-{}", count);
    mask.alias_id_ = number ? std::to_string(mask.alias_number_) : mask.alias_name_;
  } while (others.contains(mask.alias_id_) || others.contains(mask.alias_name_) ||
           mask.alias_id_ == id);

  for (const std::string& name : names) {
    if (IsWorthSeeking(name) && !others.contains(name)) mask.aliases_[name] = mask.alias_name_;
  }
  if (IsWorthSeeking(id)) mask.aliases_[id] = mask.alias_id_;

  // The longest is tried first, so that "Bo Peep" is spared where "Bo" is sought.
  std::multimap<size_t, std::string, std::greater<>> patterns;
  for (const auto& [text, alias] : mask.aliases_) {
    if (IsUtf8(text)) patterns.emplace(text.size(), AsWord(text, text == id ? "" : "_"));
  }
  if (patterns.empty()) return mask;
  for (const std::string& other : others) {
    const auto is_within = [folded = Folded(other), &other](const auto& sought) {
      return other.size() > sought.first.size() &&
             folded.find(Folded(sought.first)) != std::string::npos;
    };
    if (!IsUtf8(other) || std::ranges::none_of(mask.aliases_, is_within)) continue;
    mask.spared_.push_back(other);
    patterns.emplace(other.size(), AsWord(other, ""));
  }
  const auto add_pattern = [](std::string* all, const auto& one) { all->append(one.second); };
  mask.pattern_ = std::make_shared<Pattern>(absl::StrJoin(patterns, "|", add_pattern));
  if (!mask.pattern_->is_valid()) return ResourceExhausted("there are too many names to look for");
  return mask;
}

std::string PlayerMask::Audience(const std::string& audience) {
  if (audience == PlayerAudience(id_)) return PlayerAudience(alias_id_);
  if (!audience.starts_with(kTeamPrefix)) return audience;
  return TeamAudience(Text(audience.substr(kTeamPrefix.size())));
}

std::string PlayerMask::Text(const std::string& text) {
  constexpr size_t kMaxRecentTexts = 4096;
  constexpr size_t kMaxRecentBytes = 4096;
  if (text.size() > kMaxRecentBytes) return ReplaceWords(text);
  if (recent_.size() == kMaxRecentTexts) recent_.clear();
  const auto [known, is_new] = recent_.try_emplace(text);
  if (is_new) known->second = ReplaceWords(text);
  return known->second;
}

std::string PlayerMask::ReplaceWords(const std::string& text) const {
  if (const auto exact = aliases_.find(text); exact != aliases_.end()) return exact->second;
  if (!IsUtf8(text)) return Bytes(text);
  if (pattern_ == nullptr) return text;
  std::string masked;
  const char* copied = text.data();
  for (const std::string_view word : pattern_->FindAll(text)) {
    const std::string plain = WithoutColourCodes(word);
    const auto is_word = [folded = Folded(plain)](const std::string& other) {
      return Folded(WithoutColourCodes(other)) == folded;
    };
    // A whole value in another case is more likely the game's own, as "rocket" is to "Rocket".
    if (plain.size() == text.size() || std::ranges::any_of(spared_, is_word)) continue;
    masked.append(copied, word.data());
    masked += is_word(id_) ? alias_id_ : alias_name_;
    copied = word.data() + word.size();
  }
  return masked.append(copied, text.data() + text.size());
}

std::string PlayerMask::Bytes(std::string bytes) const {
  const auto is_spared = [&](size_t at, const std::string& sought) {
    return std::ranges::any_of(spared_, [&](const std::string& other) {
      const size_t offset = other.find(sought);
      return offset <= at && bytes.compare(at - offset, other.size(), other) == 0;
    });
  };
  // A text comes after those that it starts with, so going backwards overwrites all of the longer.
  for (const auto& [sought, alias] : std::views::reverse(aliases_)) {
    if (sought.size() < kLeastBytesToOverwrite) continue;
    for (size_t at = bytes.find(sought); at != std::string::npos; at = bytes.find(sought, at + 1)) {
      if (!is_spared(at, sought)) bytes.replace(at, sought.size(), sought.size(), 'x');
    }
  }
  return bytes;
}

}  // namespace reel
