// Describes the public services to tools such as grpcurl.
#pragma once

#include "internal/reflection.pb.h"

namespace reel {

internal::ReflectionResponse Reflect(const internal::ReflectionRequest& request);

}  // namespace reel
