#pragma once

#include <string>

namespace reel {

// Where a cloud gives a machine short-lived credentials.
enum class CloudRole {
  kNone,
  kInstance,     // EC2's metadata service.
  kContainer,    // ECS's, or EKS's Pod Identity.
  kWebIdentity,  // STS, in exchange for a Kubernetes service account's token.
};

struct BucketAddress {
  std::string url;  // In S3's path style or virtual-host style. Empty if there is no bucket.
  std::string prefix;
  std::string region;  // Empty for the one in the url.
  // If none of the next three is set, credentials come from the environment.
  std::string credentials;  // A file in the form of ~/.aws/credentials.
  std::string profile;      // A profile in that file, or else in the user's own.
  CloudRole role = CloudRole::kNone;
};

// Returns `address.region`, or else the region in the URL's host, or else S3's default.
std::string RegionOf(const BucketAddress& address);

}  // namespace reel
