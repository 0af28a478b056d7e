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
  std::string url;  // Of the bucket, in either of S3's styles. Empty if there is none.
  std::string prefix;
  std::string region;  // Empty for the one in the url.
  // With none of these three, credentials come from the environment.
  std::string credentials;  // A file in the form of ~/.aws/credentials.
  std::string profile;      // Of that file, or else of the user's own.
  CloudRole role = CloudRole::kNone;
};

// The address's own, or else the one that its host names, or else S3's default.
std::string RegionOf(const BucketAddress& address);

}  // namespace reel
