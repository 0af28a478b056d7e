// reel-fuzz-seeds DIR: writes valid inputs for each fuzz target into DIR/TARGET.
#include <filesystem>
#include <fstream>

#include "tests/fuzz/targets.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (const reel::test::FuzzTarget& target : reel::test::kFuzzTargets) {
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / target.name;
    create_directories(folder);
    for (uint64_t seed = 0; seed < 8; ++seed) {
      std::ofstream file(folder / std::to_string(seed), std::ios::binary);
      file << target.example(seed);
      if (!file) return 1;
    }
  }
  return 0;
}
