// libFuzzer's entry point. REEL_FUZZ_TARGET names the target; tools/fuzz.sh runs each.
#include <algorithm>
#include <cstdlib>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using reel::test::FuzzTarget;
  using reel::test::kFuzzTargets;
  static const FuzzTarget& target = [] {
    const char* name = std::getenv("REEL_FUZZ_TARGET");
    const auto found =
        std::ranges::find(kFuzzTargets, name != nullptr ? name : "", &FuzzTarget::name);
    return kFuzzTargets.at(found - kFuzzTargets.begin());  // Throws if there is no such target.
  }();
  target.read({reinterpret_cast<const char*>(data), size});
  return 0;
}
