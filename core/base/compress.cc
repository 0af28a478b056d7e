#include "core/base/compress.h"

#include "zstd.h"

#include "core/base/status.h"

namespace reel {

std::string Compress(std::string_view bytes, int level) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
  // With room for the bound, only a lack of memory fails.
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

absl::StatusOr<std::string> Decompress(std::string_view frame, size_t limit) {
  // zstd's codes for "unknown" and "error" are the two largest values.
  const uint64_t stated = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (stated > limit) return DataLoss("it is not a zstd frame of at most {} bytes", limit);
  std::string bytes(stated, '\0');
  const size_t size = ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size());
  if (size != stated) return DataLoss("its compressed bytes are damaged");
  return bytes;
}

}  // namespace reel
