#include "storage/archive/bucket_address.h"

#include <regex>

namespace reel {

std::string RegionOf(const BucketAddress& address) {
  if (!address.region.empty()) return address.region;
  // As in NAME.s3.eu-west-1.amazonaws.com, s3-eu-west-1.amazonaws.com or s3.dualstack.eu-west-1…,
  // and other providers' hosts of that form. The bucket's name comes first, and may look like one.
  const std::regex form(
      R"(https?://(?:[^/]*\.)?s3(?:-fips)?(?:\.dualstack)?[.-]([a-z]+(?:-[a-z]+)+-\d+))"
      R"((?![^/]*\.s3\.)\..*)");
  std::smatch found;
  return std::regex_match(address.url, found, form) ? found.str(1) : "us-east-1";
}

}  // namespace reel
