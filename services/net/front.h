// A port on which a node is served. Fronts move bytes, and hold no logic of their own.
#pragma once

#include "core/base/address.h"

namespace reel {

// It serves until it is destroyed, which cancels the calls in progress.
class Front {
 public:
  virtual ~Front() = default;

  virtual Address address() const = 0;  // With the port that was picked, if 0 was asked for.
};

}  // namespace reel
