// A picture's size, as options take it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

#include "cli/command_line.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace reel {

struct Size {
  int width = 1280;
  int height = 720;

  // Takes "WxH". Both must be even, because video needs that. Fails as wrong usage.
  static absl::StatusOr<Size> Parse(const std::string& text) {
    const auto parse_side = [](const std::string& digits) -> std::optional<int> {
      int pixels = 0;
      if (!absl::SimpleAtoi(digits, &pixels)) return std::nullopt;
      if (pixels < 120 || pixels > 4096 || pixels % 2 != 0) return std::nullopt;
      return pixels;
    };
    const std::vector<std::string> parts = absl::StrSplit(text, 'x');
    if (parts.size() == 2) {
      const std::optional<int> across = parse_side(parts[0]);
      const std::optional<int> down = parse_side(parts[1]);
      if (across && down) return Size{*across, *down};
    }
    return WrongUsage(fmt::format(
        "--size: {} is not two even numbers from 120 to 4096, as in 1280x720", Quoted(text)));
  }

  static absl::StatusOr<std::optional<Size>> ParseIfGiven(const std::string& text) {
    if (text.empty()) return std::nullopt;
    return Parse(text);
  }
};

}  // namespace reel
