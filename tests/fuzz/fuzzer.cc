// libFuzzer's entry point. REEL_FUZZ_TARGET names the target; tools/fuzz.sh runs each.
#include <algorithm>
#include <cstdlib>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using reel::test::FuzzTarget;
  using reel::test::kFuzzTargets;
  static const FuzzTarget& target = [] {
    const char* name = std::getenv("REEL_FUZZ_TARGET");
    return kFuzzTargets.at(
        std::ranges::find(kFuzzTargets, name != nullptr ? name : "", &FuzzTarget::name) -
        kFuzzTargets.begin());
  }();
  target.read({reinterpret_cast<const char*>(data), size});
  return 0;
}
