// reeld: the replay service.
#include <csignal>
#include <cstdio>

#include "core/client/grpc_log.h"
#include "services/config.h"
#include "services/fronts/front.h"
#include "services/node.h"
#include "tools/cli/command_line.h"

namespace reel {
namespace {

struct Options {
  std::string data;
  std::string config;
  std::string listen = "127.0.0.1:7420";
  std::string http = "127.0.0.1:7421";
};

absl::Status Serve(const Options& options) {
  const absl::StatusOr<Address> listen = Address::Parse(options.listen);
  const absl::StatusOr<Address> http = Address::Parse(options.http);
  if (!listen.ok()) return WrongUsage("--listen: " + Message(listen.status()));
  if (!http.ok()) return WrongUsage("--http: " + Message(http.status()));

  Config config;
  if (!options.config.empty()) {
    REEL_ASSIGN_OR_RETURN(config, LoadConfig(options.config));
  }

  // Blocked before any thread starts, so that only the wait below receives them.
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGINT);
  sigaddset(&stop, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  SilenceGrpc();

  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Node> node,
                        Node::Open(options.data, {.weights = config.weights}));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Front> grpc_front, ServeGrpc(*node, *listen));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Front> http_front, ServeHttp(*node, *http));
  fmt::print("reeld ready grpc={} http={}\n", grpc_front->address().ToString(),
             http_front->address().ToString());
  std::fflush(stdout);

  int signal = 0;
  sigwait(&stop, &signal);
  return absl::OkStatus();
}

}  // namespace
}  // namespace reel

int main(int argc, char** argv) {
  reel::Options options;
  return reel::RunProgram(
      "reeld", "Stores matches, and serves their kill cams, highlights and ranges.", argc, argv,
      [&](reel::Command& program) {
        program.Add("--data", "DIR", options.data, "Where the store is, or is to be made")
            .Required();
        program.Add("--listen", "HOST:PORT", options.listen, "For gRPC; port 0 picks a free one");
        program.Add("--http", "HOST:PORT", options.http, "For HTTP; port 0 picks a free one");
        program.Add("--config", "FILE", options.config, "Settings, in TOML");
        program.Examples({"reeld --data replays",
                          "reeld --data replays --listen 127.0.0.1:0 --http 127.0.0.1:0"});
        program.Run([&] { return reel::Serve(options); });
      });
}
