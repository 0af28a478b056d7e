// What requests to S3 are signed with.
#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "core/port/mutex.h"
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
  // service runs. A role's credentials are cached until they are about to expire.
  absl::StatusOr<Credentials> Get();

 private:
  absl::StatusOr<Credentials> GetForRole();

  const BucketAddress address_;
  Mutex mutex_;
  std::optional<Credentials> cached_ ABSL_GUARDED_BY(mutex_);
  absl::Time renew_at_ ABSL_GUARDED_BY(mutex_);
};

// Fails if the credentials should be in a file or the environment, and are not. A role is not
// checked, because a cloud that does not answer may only be slow.
absl::Status CheckCredentials(const BucketAddress& address);

// Asks the cloud for the credentials of the address's role, and blocks for a few seconds at most.
// It is in role_credentials.cc.
absl::StatusOr<Credentials> FetchRole(const BucketAddress& address);

// Returns `otherwise` if the variable is unset or empty.
std::string GetEnv(const char* name, const std::string& otherwise = "");

}  // namespace reel
