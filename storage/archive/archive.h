// Reads archived runs from the bucket, with range requests and an LRU cache of pages.
#pragma once

#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/port/mutex.h"
#include "reel/chunk.h"
#include "reel/v1/match.pb.h"
#include "storage/archive/bucket.h"

namespace reel {

// Safe to use from any thread.
class Archive {
 public:
  // Called before a thread blocks on the bucket. The permit that it returns is held until the wait
  // is over. If it returns an error, the read fails with that.
  using AcquirePermit = std::function<absl::StatusOr<std::shared_ptr<void>>()>;

  Archive(BucketAddress address, size_t cache_bytes, AcquirePermit acquire_permit)
      : bucket_(std::move(address)),
        max_pages_(cache_bytes / kPageBytes),
        acquire_permit_(std::move(acquire_permit)) {}

  Bucket& bucket() { return bucket_; }
  // Appends the chunks that the stub stands for. Fails as NotFound if its file has gone.
  absl::Status Read(const std::string& match, const v1::Run& stub, std::vector<Chunk>& chunks);

 private:
  // This many bytes take about as long to send as a request's latency, and hold a kill cam or more.
  static constexpr size_t kPageBytes = 256 << 10;

  class File;
  using PageId = std::pair<std::string, uint64_t>;  // An object's key, and an offset in it.
  using Bytes = absl::StatusOr<std::string>;

  struct Page {
    std::shared_future<Bytes> bytes;  // Threads that want the page together share one request.
    std::list<PageId>::iterator lru_position;
  };

  struct Lookup {
    std::shared_future<Bytes> bytes;
    bool is_new;  // If so, the caller must fulfil the promise that it passed.
  };

  // Blocks until the future that it returns is ready.
  std::shared_future<Bytes> Fetch(const PageId& id, size_t count);
  Lookup FindOrInsert(const PageId& id, std::promise<Bytes>& promise);
  void Evict(const PageId& id);

  Bucket bucket_;
  const size_t max_pages_;
  const AcquirePermit acquire_permit_;
  Mutex mutex_;
  std::map<PageId, Page> pages_ ABSL_GUARDED_BY(mutex_);
  std::list<PageId> lru_ ABSL_GUARDED_BY(mutex_);  // The most recently used is first.
};

}  // namespace reel
