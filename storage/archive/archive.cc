#include "storage/archive/archive.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/file/file_index.h"
#include "storage/archive/object_names.h"

namespace reel {

// An object in the bucket, read through the cache.
class Archive::File final : public InputBytes {
 public:
  File(Archive& archive, std::string key, uint64_t size)
      : InputBytes(std::move(key), size), archive_(archive) {}

  absl::StatusOr<std::string> Read(uint64_t offset, size_t count) override {
    std::string bytes;
    const uint64_t end = std::min(size(), offset + count);
    while (offset < end) {
      const uint64_t start = offset - offset % kPageBytes;
      const std::shared_future<Bytes> page =
          archive_.Fetch({name(), start}, std::min<uint64_t>(kPageBytes, size() - start));
      REEL_RETURN_IF_ERROR(page.get().status());
      bytes.append(*page.get(), offset - start, end - offset);
      offset = start + kPageBytes;
    }
    return bytes;
  }

 private:
  Archive& archive_;
};

absl::Status Archive::Read(const std::string& match, const v1::Run& stub,
                           std::vector<Chunk>& chunks) {
  const v1::Run::Archived& place = stub.archived();
  File file(*this, ObjectKey(match, place.file(), kFileExtension), place.file().bytes());
  return At("the archive", ReadRun(file, place.offset(), chunks));
}

std::shared_future<Archive::Bytes> Archive::Fetch(const PageId& id, size_t count) {
  std::promise<Bytes> promise;
  Lookup page = FindOrInsert(id, promise);
  const bool is_ready = page.bytes.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  if (is_ready) return std::move(page.bytes);

  const absl::StatusOr<std::shared_ptr<void>> permit = acquire_permit_();
  if (page.is_new) {
    promise.set_value(permit.ok() ? bucket_.Get(id.first, id.second, count) : permit.status());
    if (!page.bytes.get().ok()) Evict(id);
    return std::move(page.bytes);
  }
  // Another thread is fetching the page.
  if (!permit.ok()) {
    promise.set_value(permit.status());
    return promise.get_future().share();
  }
  page.bytes.wait();
  return std::move(page.bytes);
}

Archive::Lookup Archive::FindOrInsert(const PageId& id, std::promise<Bytes>& promise) {
  const MutexLock lock(mutex_);
  const auto [found, is_new] = pages_.try_emplace(id);
  Page& page = found->second;
  if (is_new) {
    page.bytes = promise.get_future().share();
    page.lru_position = lru_.insert(lru_.begin(), id);
  } else {
    lru_.splice(lru_.begin(), lru_, page.lru_position);
  }
  Lookup lookup{page.bytes, is_new};
  while (pages_.size() > max_pages_) {
    pages_.erase(lru_.back());
    lru_.pop_back();
  }
  return lookup;
}

void Archive::Evict(const PageId& id) {
  const MutexLock lock(mutex_);
  const auto found = pages_.find(id);
  if (found == pages_.end()) return;
  lru_.erase(found->second.lru_position);
  pages_.erase(found);
}

}  // namespace reel
