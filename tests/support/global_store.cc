// reel-global-store DIR: records a match into a store, and returns with both still held in globals.
#include <optional>

#include "reel/embedded.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace {

std::unique_ptr<reel::Service> store;
std::optional<reel::Recorder> recorder;

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  store = reel::test::Must(reel::OpenStore(argv[1]));
  if (!store->List({}).ok()) return 1;
  recorder.emplace(reel::test::duel.Header(), store->NewSink());
  reel::test::duel.Play(*recorder, {0, 179});
  recorder->End();
  return 0;
}
