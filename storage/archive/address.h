#pragma once

#include <string>

namespace reel {

struct BucketAddress {
  std::string url;  // Of the bucket, in either of S3's styles. Empty if there is none.
  std::string prefix;
  std::string region = "us-east-1";
  std::string credentials;  // A file in the form of ~/.aws/credentials; empty for the environment.
};

}  // namespace reel
