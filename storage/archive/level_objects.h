// The bucket's copies of levels. Each is one checksummed block that holds a v1.Level.
#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "reel/v1/level.pb.h"
#include "storage/archive/bucket.h"
#include "storage/archive/object_names.h"

namespace reel {

absl::Status PutLevelObject(Bucket& bucket, const v1::Level& level);
absl::StatusOr<v1::Level> GetLevelObject(Bucket& bucket, const Bucket::Object& object);

}  // namespace reel
