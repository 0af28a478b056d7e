// A real S3 server on loopback, with one bucket.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/archive/bucket_address.h"
#include "tests/support/system.h"

// For SetUp. CI sets REEL_NO_SKIPS.
#define REQUIRE_S3()                                                             \
  if (std::getenv("REEL_MINIO") == nullptr) {                                    \
    ASSERT_EQ(std::getenv("REEL_NO_SKIPS"), nullptr) << "REEL_MINIO is not set"; \
    GTEST_SKIP() << "REEL_MINIO, which names MinIO's server, is not set";        \
  }

namespace reel::test {

class S3 {
 public:
  S3();

  void Start();  // On the same port, with the same objects.
  void Kill() { server_.reset(); }

  const BucketAddress& address() const { return address_; }
  std::string Toml() const;  // An [archive] that takes a match as soon as it is over.
  std::vector<std::string> Keys(std::string_view ending = "") const;

 private:
  TempDir dir_;
  const std::string listen_;
  std::optional<Process> server_;
  BucketAddress address_;
};

}  // namespace reel::test
