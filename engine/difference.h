// Finds where two frames that should be equal differ.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "reel/frame.h"

namespace reel::engine {

struct Difference {
  static constexpr const char* kExistence = "existence";

  Tick tick = 0;
  EntityId entity = 0;
  std::string what;  // A field, as in "body.x"; a component that one lacks; or kExistence.
  // A number's raw word, the size of text or of a list, or 1 and 0 for present and absent.
  int64_t ours = 0;
  int64_t theirs = 0;

  bool operator==(const Difference&) const = default;
};

// Compares the entities that `filter` accepts, or all of them if it is null. Their schema may have
// more components than ours, and those are ignored.
std::optional<Difference> FirstDifference(const Frame& ours, const Frame& theirs,
                                          const std::function<bool(EntityId)>& filter = nullptr);

}  // namespace reel::engine
