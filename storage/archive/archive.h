// Reading archived runs: range requests, through a cache.
#pragma once

#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "reel/chunk.h"
#include "reel/v1/match.pb.h"
#include "storage/archive/bucket.h"

namespace reel {

// Safe to use from any thread.
class Archive {
 public:
  // It is asked before a thread waits on the bucket, and what it gives is kept until that is over.
  using Leave = std::function<absl::StatusOr<std::shared_ptr<void>>()>;

  Archive(BucketAddress address, size_t cache_bytes, Leave leave)
      : bucket_(std::move(address)),
        most_pages_(cache_bytes / kPageBytes),
        leave_(std::move(leave)) {}

  Bucket& bucket() { return bucket_; }
  // Appends the chunks that the stub stands for. Fails as NotFound if its file has gone.
  absl::Status Read(const std::string& match, const v1::Run& stub, std::vector<Chunk>& chunks);

 private:
  // A request costs as much time as this many bytes do, and they hold a kill cam or more.
  static constexpr size_t kPageBytes = 256 << 10;

  class File;
  using PageId = std::pair<std::string, uint64_t>;
  using Bytes = absl::StatusOr<std::string>;

  struct Page {
    std::shared_future<Bytes> bytes;  // So that those who want it at once share one request.
    std::list<PageId>::iterator use;
  };

  std::shared_future<Bytes> Fetch(const PageId& id, size_t count);

  Bucket bucket_;
  const size_t most_pages_;
  const Leave leave_;
  std::mutex mutex_;
  std::map<PageId, Page> pages_;
  std::list<PageId> uses_;  // The latest first.
};

}  // namespace reel
