#include "storage/archive/level_objects.h"

#include <utility>

#include "core/base/status.h"
#include "core/file/file_blocks.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {

absl::Status PutLevelObject(Bucket& bucket, const v1::Level& level) {
  std::string block = FrameBlock(BlockKind::kLevel, level.SerializeAsString());
  return bucket.Put(LevelObjectKey(level.info().id()),
                    *InputBytes::InMemory(std::move(block), "the level"));
}

absl::StatusOr<v1::Level> GetLevelObject(Bucket& bucket, const Bucket::Object& object) {
  if (object.bytes == 0 || object.bytes > kMaxRequestBytes) return DataLoss("it is damaged");
  REEL_ASSIGN_OR_RETURN(std::string bytes, bucket.Get(object.key, 0, object.bytes));
  REEL_ASSIGN_OR_RETURN(const std::optional<Block> block,
                        ReadBlock(*InputBytes::InMemory(std::move(bytes), ""), 0));
  v1::Level level;
  if (!block || !block->sound || !ParseQuietly(block->body, level)) {
    return DataLoss("it is damaged");
  }
  return level;
}

}  // namespace reel
