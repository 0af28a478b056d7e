#include "storage/archive/archive.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/file/file_index.h"
#include "storage/archive/object_names.h"

namespace reel {

class Archive::File final : public InputBytes {
 public:
  File(Archive& archive, std::string key, uint64_t size)
      : InputBytes(std::move(key), size), archive_(archive) {}

  absl::StatusOr<std::string> Read(uint64_t offset, size_t count) override {
    std::string bytes;
    for (const uint64_t end = std::min(size(), offset + count); offset < end;) {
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
  File file(*this, ObjectKey(match, place.file(), kFileEnding), place.file().bytes());
  return At("the archive", ReadRun(file, place.offset(), chunks));
}

// What it gives is ready.
std::shared_future<Archive::Bytes> Archive::Fetch(const PageId& id, size_t count) {
  std::promise<Bytes> promise;
  std::unique_lock lock(mutex_);
  const auto [page, missing] = pages_.try_emplace(id);
  if (missing) page->second = {promise.get_future().share(), uses_.insert(uses_.end(), id)};
  uses_.splice(uses_.begin(), uses_, page->second.use);
  std::shared_future<Bytes> bytes = page->second.bytes;
  for (; pages_.size() > most_pages_; uses_.pop_back()) pages_.erase(uses_.back());
  lock.unlock();
  if (bytes.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return bytes;

  const absl::StatusOr<std::shared_ptr<void>> leave = leave_();
  if (!missing && leave.ok()) return bytes.wait(), bytes;
  promise.set_value(leave.ok() ? bucket_.Get(id.first, id.second, count) : leave.status());
  if (!missing) return promise.get_future().share();
  lock.lock();
  if (const auto failed = pages_.find(id); !bytes.get().ok() && failed != pages_.end()) {
    uses_.erase(failed->second.use);
    pages_.erase(failed);
  }
  return bytes;
}

}  // namespace reel
