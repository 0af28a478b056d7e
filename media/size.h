// A picture's size, as options take it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "cli/command_line.h"

namespace reel {

struct Size {
  int width = 1280;
  int height = 720;

  // Video needs even numbers.
  static absl::StatusOr<Size> Parse(const std::string& text) {
    const std::vector<std::string> parts = absl::StrSplit(text, 'x');
    const auto side = [](const std::string& digits, int& pixels) {
      return absl::SimpleAtoi(digits, &pixels) && pixels >= 120 && pixels <= 4096 &&
             pixels % 2 == 0;
    };
    Size size;
    if (parts.size() == 2 && side(parts[0], size.width) && side(parts[1], size.height)) return size;
    return WrongUsage(fmt::format(
        "--size: {} is not two even numbers from 120 to 4096, as in 1280x720", Quoted(text)));
  }

  static absl::StatusOr<std::optional<Size>> ParseIfGiven(const std::string& text) {
    if (text.empty()) return std::nullopt;
    return Parse(text);
  }
};

}  // namespace reel
