#include "tests/support/s3.h"

#include <cstdlib>

#include "fmt/format.h"

#include "storage/archive/bucket.h"
#include "tests/support/checks.h"
#include "tools/bench/free_port.h"

namespace reel::test {

S3::S3() : listen_(fmt::format("127.0.0.1:{}", FreePort())) {
  std::filesystem::create_directories(dir_ / "data/replays");
  address_ = {.url = "http://" + listen_ + "/replays",
              .prefix = "a/b/",
              .credentials = dir_.Write("credentials",
                                        "[default]\naws_access_key_id = tester\n"
                                        "aws_secret_access_key = not-a-secret\n")};
  Start();
}

void S3::Start() {
  server_.emplace(std::vector<std::string>{
      "/usr/bin/env", "MINIO_ROOT_USER=tester", "MINIO_ROOT_PASSWORD=not-a-secret",
      "MINIO_UPDATE=off", "MINIO_BROWSER=off", "HOME=" + dir_ / "home", std::getenv("REEL_MINIO"),
      "server", "--address", listen_, dir_ / "data"});
  Bucket bucket(address_);
  if (!Eventually([&] { return !server_->running() || bucket.List("").ok(); }) ||
      !server_->running()) {
    throw std::runtime_error("MinIO did not start: " + Failure(bucket.List("")));
  }
}

std::string S3::Toml() const {
  return fmt::format(
      "[archive]\nurl = '{}'\nprefix = '{}'\ncredentials = '{}'\nafter_seconds = 0\n", address_.url,
      address_.prefix, address_.credentials);
}

std::vector<std::string> S3::Keys(std::string_view ending) const {
  std::vector<std::string> keys;
  for (const Bucket::Object& object : Must(Bucket(address_).List(""))) {
    if (object.key.ends_with(ending)) keys.push_back(object.key);
  }
  return keys;
}

}  // namespace reel::test
