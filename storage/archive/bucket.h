// A client of S3, with the four operations that Reel needs.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "core/port/input_bytes.h"
#include "core/port/mutex.h"
#include "storage/archive/credentials.h"

namespace reel {

absl::StatusOr<std::string> Sha256Of(InputBytes& bytes);

// Safe to use from any thread. Keys are given without the prefix, and need no escaping in a URL.
//
// Each call blocks, and makes up to three attempts if the error may be transient. It fails as
// NotFound if there is no such key, and as Unavailable for any other reason.
class Bucket {
 public:
  struct Object {
    std::string key;
    uint64_t bytes = 0;
    absl::Time modified = absl::InfiniteFuture();  // If the bucket gives no time.
  };

  explicit Bucket(BucketAddress address);

  // Succeeds only once the object has been read back, and is the same.
  absl::Status Put(const std::string& key, InputBytes& bytes);
  // The range must lie within the object.
  absl::StatusOr<std::string> Get(const std::string& key, uint64_t offset, size_t count);
  absl::Status Delete(const std::string& key);
  absl::StatusOr<std::vector<Object>> List(const std::string& folder);  // In order of key.

  // Makes every call fail promptly, from now on.
  void Interrupt() { interrupted_ = true; }

 private:
  struct Request;
  struct Response;
  using Handle = std::unique_ptr<void, void (*)(void*)>;

  absl::StatusOr<std::string> Send(const Request& request);
  absl::StatusOr<Response> Attempt(const Request& request, void* curl);
  Handle TakeIdleHandle();  // Makes a new one if there is none.

  const BucketAddress address_;
  const std::string region_;
  CredentialSource credentials_;
  std::atomic<bool> interrupted_ = false;
  Mutex mutex_;
  std::vector<Handle> idle_ ABSL_GUARDED_BY(mutex_);  // Each keeps its connection open.
};

}  // namespace reel
