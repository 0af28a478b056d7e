// reel-leaving-game ADDRESS MATCH HOW [SPOOLS]: records 180 ticks, ends the match, and leaves with
// no Flush. HOW is "return", "exit", or "full-disk" for a return when no file can be written.
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <string>

#include "reel/client.h"
#include "tests/support/matches.h"

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  const std::string how = argv[3];
  if (how == "full-disk") {
    // It has room for what is said on standard error, and for no more than the start of a spool.
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit small{2000, 2000};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  const std::unique_ptr<reel::Service> service = reel::Connect(argv[1]);
  reel::Recorder recorder(reel::test::duel.Header(argv[2]), service->NewSink(),
                          {.spool_directory = argc > 4 ? argv[4] : ""});
  reel::test::duel.Play(recorder, {0, 179});
  recorder.End();
  if (how == "exit") std::exit(0);
  return 0;
}
