#include "integrations/quake3/game/text.h"

#include <algorithm>

#include "fmt/format.h"

namespace reel::quake3 {
namespace {

std::string TakeInfoWord(std::string_view& info) {
  if (info.starts_with('\\')) info.remove_prefix(1);
  const std::string_view word = info.substr(0, info.find('\\'));
  info.remove_prefix(word.size());
  return std::string(word);
}

}  // namespace

InfoPairs ParseInfo(std::string_view info) {
  InfoPairs pairs;
  while (!info.empty()) {
    std::string key = TakeInfoWord(info);
    pairs.emplace_back(std::move(key), TakeInfoWord(info));
  }
  return pairs;
}

std::string FormatInfo(const InfoPairs& pairs) {
  std::string info;
  for (const auto& [key, value] : pairs) {
    info += fmt::format("{}{}\\{}", info.empty() ? "" : "\\", key, value);
  }
  return info;
}

std::string InfoValue(std::string_view info, std::string_view key) {
  for (const auto& [its_key, value] : ParseInfo(info)) {
    if (its_key == key) return value;
  }
  return "";
}

std::string ToAscii(std::string text) {
  const auto is_past_ascii = [](unsigned char byte) { return byte > 0x7F; };
  std::ranges::replace_if(text, is_past_ascii, '.');
  return text;
}

std::string PlainName(std::string_view name) {
  std::string plain;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_colour =
        name[i] == '^' && i + 1 < name.size() && name[i + 1] >= '0' && name[i + 1] <= '8';
    const bool is_control = static_cast<unsigned char>(name[i]) < ' ' || name[i] == '\x7F';
    if (is_colour) {
      ++i;
    } else if (!is_control) {
      plain += name[i];
    }
  }
  return ToAscii(plain);
}

std::vector<std::string> ConfigStringCommands(int index, std::string text) {
  constexpr size_t kPartBytes = 990;      // A whole command must be under 1,024.
  std::ranges::replace(text, '"', '\'');  // A command has no way to escape one.
  if (text.size() <= kPartBytes) return {fmt::format("cs {} \"{}\"", index, text)};

  std::vector<std::string> commands;
  for (size_t at = 0; at < text.size(); at += kPartBytes) {
    const char* verb = "bcs1";
    if (at == 0) verb = "bcs0";
    if (at + kPartBytes >= text.size()) verb = "bcs2";
    commands.push_back(fmt::format("{} {} \"{}\"", verb, index, text.substr(at, kPartBytes)));
  }
  return commands;
}

}  // namespace reel::quake3
