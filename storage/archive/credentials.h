// What requests to S3 are signed with.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "storage/archive/bucket_address.h"

namespace reel {

struct Credentials {
  std::string key_id;
  std::string secret;
  std::string session_token;
  absl::Time expires = absl::InfiniteFuture();
};

// Safe to use from any thread.
class CredentialSource {
 public:
  explicit CredentialSource(BucketAddress address) : address_(std::move(address)) {}

  // A file or the environment is read each time, since temporary credentials are replaced while the
  // service runs. A role's are kept until they are about to expire.
  absl::StatusOr<Credentials> Get();

 private:
  absl::StatusOr<Credentials> GetOfRole();

  const BucketAddress address_;
  std::mutex mutex_;
  std::optional<Credentials> kept_;
  absl::Time renew_at_;
};

// Fails if they are missing from a file or the environment. A cloud may only be slow to answer, so
// it is not asked.
absl::Status CheckCredentials(const BucketAddress& address);

// In role.cc. It blocks for a few seconds at most.
absl::StatusOr<Credentials> FetchRole(const BucketAddress& address);

std::string Environment(const char* name, const std::string& otherwise = "");

}  // namespace reel
