// tools/check_includes.sh, on a made-up tree in which high links low.
#include <filesystem>

#include "tests/support/checks.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

class CheckIncludes : public testing::Test {
 protected:
  CheckIncludes() {
    tree.Write("folders.txt", "proto\nproto/internal proto\nlow proto\nhigh low proto\n");
    for (const char* file : {"high/high.h", "high/include/reel/high.h", "low/deep/low.h",
                             "proto/internal/store.proto", "tests/support.h"}) {
      Write(file, "");
    }
  }

  void Write(const std::string& path, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(tree / path).parent_path());
    tree.Write(path, text);
  }

  Outcome Check() {
    const std::string script = REEL_SOURCE_DIR "/tools/check_includes.sh";
    return Execute({"/usr/bin/env", "-C", tree / "", script, "folders.txt"});
  }

  TempDir tree;
};

TEST_F(CheckIncludes, PassesThoseThatFollowTheLinks) {
  Write("high/a.cc", "#include \"low/deep/low.h\"\n#include \"absl/status/status.h\"\n");
  EXPECT_EQ(Check().code, 0);
}

TEST_F(CheckIncludes, NamesEachThatGoesTheWrongWay) {
  for (const std::string header : {"high/high.h", "reel/high.h", "internal/store.pb.h",
                                   "tests/support.h", "../../high/high.h"}) {
    Write("low/deep/a.cc", "#include \"" + header + "\"\n");
    const Outcome outcome = Check();
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr("low/deep/a.cc:1: low may not include " + header));
  }
}

}  // namespace
}  // namespace reel::test
