// Where two frames that should be the same are not. These are plain values.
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
  // As words; for what is there or not, 1 or 0; for text and lists, their sizes.
  int64_t ours = 0;
  int64_t theirs = 0;

  bool operator==(const Difference&) const = default;
};

// Among the entities that count. Their schema may go on beyond ours, and the rest of it is ignored.
std::optional<Difference> FirstDifference(const Frame& ours, const Frame& theirs,
                                          const std::function<bool(EntityId)>& counts = nullptr);

}  // namespace reel::engine
