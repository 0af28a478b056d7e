#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/match.h"

namespace reel {

// Each text is KEY=VALUE. The value may be empty, or have more equals signs.
inline absl::StatusOr<Tags> ParseTags(std::span<const std::string> texts) {
  Tags tags;
  for (const std::string& text : texts) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return InvalidArgument("{} is not a tag; write KEY=VALUE", Quoted(text));
    }
    const auto [tag, is_new] = tags.emplace(text.substr(0, equals), text.substr(equals + 1));
    if (!is_new) return InvalidArgument("tag {} is given twice", Quoted(tag->first));
  }
  REEL_RETURN_IF_ERROR(ValidateTags(tags));
  return tags;
}

}  // namespace reel
