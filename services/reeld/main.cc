// reeld: the replay service.
#include <netdb.h>
#include <netinet/in.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/command_line.h"
#include "core/base/text.h"
#include "services/config/config.h"
#include "services/grpc/grpc_front.h"
#include "services/http/http_front.h"
#include "services/node/node.h"
#include "services/peer/peer_front.h"

namespace reel {
namespace {

struct Options {
  std::string data;
  std::string config;
  std::string node;
  std::string listen = "127.0.0.1:7420";
  std::string http = "127.0.0.1:7421";
  std::vector<std::string> keys;
  bool no_auth = false;
  bool supervised = false;
  std::string tls_cert;
  std::string tls_key;
};

bool IsLoopback(const addrinfo& address) {
  if (address.ai_family != AF_INET) {
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(address.ai_addr)->sin6_addr);
  }
  const uint32_t ip = ntohl(reinterpret_cast<const sockaddr_in*>(address.ai_addr)->sin_addr.s_addr);
  return ip >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

// Whether every address that the host resolves to is loopback.
bool IsLoopback(const Address& address) {
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), nullptr, nullptr, &found) != 0) return false;
  bool loopback = true;
  for (const addrinfo* one = found; one != nullptr && loopback; one = one->ai_next) {
    loopback = IsLoopback(*one);
  }
  freeaddrinfo(found);
  return loopback;
}

absl::StatusOr<Address> AddressToServe(const Options& options, const std::string& flag,
                                       const std::string& text) {
  absl::StatusOr<Address> address = Address::Parse(text);
  if (!address.ok()) return WrongUsage(flag + ": " + Message(address.status()));
  if (!options.keys.empty() || options.no_auth || IsLoopback(*address)) return address;
  return WrongUsage(fmt::format(
      "{}: {} is not loopback, and with no --auth-key anyone who reaches it could read and "
      "write every match; give a key, or --no-auth if that is meant",
      flag, Printable(text)));
}

absl::StatusOr<std::vector<Key>> LoadKeys(const Options& options) {
  std::vector<Key> keys;
  for (const std::string& path : options.keys) {
    REEL_ASSIGN_OR_RETURN(const std::vector<Key> loaded, Key::LoadAll(path));
    if (const std::string warning = loaded.front().Warning(); !warning.empty()) {
      LogAsJson({LogEntry::kWarning,
                 "a key may not be what was meant",
                 {{"file", path}, {"cause", warning}}});
    }
    keys.insert(keys.end(), loaded.begin(), loaded.end());
  }
  if (!options.node.empty() && !keys.empty() && std::ranges::none_of(keys, &Key::is_secret)) {
    return WrongUsage(
        "the nodes of a cluster sign players' tokens for each other, so one --auth-key must be a "
        "secret that they share");
  }
  return keys;
}

// Players' tokens are signed with the first secret. A service that has only the studio's public
// keys makes one of its own. Gives whether any key has changed.
absl::StatusOr<bool> InstallKeys(const Options& options, const std::vector<Key>& keys,
                                 Authenticator& authenticator) {
  if (keys.empty()) return false;
  const auto secret = std::ranges::find_if(keys, &Key::is_secret);
  if (secret != keys.end()) return authenticator.SetKeys(keys, *secret);
  REEL_ASSIGN_OR_RETURN(const Key players_key,
                        Key::LoadOrMake(std::filesystem::path(options.data) / "player-tokens.key"));
  return authenticator.SetKeys(keys, players_key);
}

// systemd copies a credential as it starts the service, and never again.
bool HasCredentialAsKey(const Options& options) {
  const char* credentials = std::getenv("CREDENTIALS_DIRECTORY");
  if (credentials == nullptr) return false;
  return std::ranges::any_of(options.keys, [&](const std::string& key) {
    std::error_code ignored;
    return equivalent(std::filesystem::path(key).parent_path(), credentials, ignored);
  });
}

void ReloadKeys(const Options& options, Authenticator& authenticator) {
  const absl::StatusOr<std::vector<Key>> keys = LoadKeys(options);
  const absl::StatusOr<bool> changed =
      keys.ok() ? InstallKeys(options, *keys, authenticator) : keys.status();
  if (!changed.ok()) {
    LogAsJson(
        {LogEntry::kError, "the keys stay as they were", {{"cause", Message(changed.status())}}});
  } else if (HasCredentialAsKey(options)) {
    LogAsJson(
        {LogEntry::kError,
         "a key stays as it was",
         {{"cause", "systemd copies a credential only as it starts the service; restart it"}}});
  } else {
    LogAsJson({LogEntry::kInfo, "read its keys again", {{"changed", *changed ? "yes" : "no"}}});
  }
}

// Each viewer is a socket, and the usual soft limit is 1024.
void AllowAllDescriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Call it before any thread starts. It blocks the signals that it gives, so that only
// WaitForStopSignal receives them.
sigset_t PrepareProcess() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  AllowAllDescriptors();
  Database::LowerBackgroundPriority();
  return signals;
}

// Reloads the keys on each SIGHUP, unless that takes a restart. Gives the signal to stop for.
int WaitForStopSignal(const sigset_t& signals, const Options& options,
                      Authenticator& authenticator) {
  const bool reloads_by_restarting = options.supervised && HasCredentialAsKey(options);
  int signal = 0;
  while (sigwait(&signals, &signal) == 0) {
    if (signal != SIGHUP || reloads_by_restarting) break;
    ReloadKeys(options, authenticator);
  }
  return signal;
}

absl::Status Serve(const Options& options) {
  if (options.no_auth && !options.keys.empty()) {
    return WrongUsage("give --auth-key or --no-auth, not both");
  }
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return WrongUsage("--tls-cert and --tls-key go together");
  }
  REEL_ASSIGN_OR_RETURN(const Address listen, AddressToServe(options, "--listen", options.listen));
  REEL_ASSIGN_OR_RETURN(const Address http, AddressToServe(options, "--http", options.http));
  REEL_ASSIGN_OR_RETURN(const std::vector<Key> keys, LoadKeys(options));
  Config config;
  if (!options.config.empty()) {
    REEL_ASSIGN_OR_RETURN(config, LoadConfig(options.config));
  }
  if (const absl::Status chosen = ChooseNode(config, options.node); !chosen.ok()) {
    return WrongUsage(Message(chosen));
  }
  std::optional<TlsIdentity> tls;
  if (!options.tls_cert.empty()) {
    REEL_ASSIGN_OR_RETURN(tls, TlsIdentity::Load(options.tls_cert, options.tls_key));
  } else if (!keys.empty() && !(IsLoopback(listen) && IsLoopback(http))) {
    LogAsJson({LogEntry::kWarning,
               "with no --tls-cert, tokens cross the network in the clear, unless a proxy in front "
               "has TLS"});
  }

  const sigset_t signals = PrepareProcess();
  REEL_ASSIGN_OR_RETURN(
      const std::unique_ptr<Node> node,
      Node::Open(options.data, {.config = config, .log = LogAsJson, .no_auth = options.no_auth}));
  REEL_RETURN_IF_ERROR(InstallKeys(options, keys, node->authenticator()).status());
  const std::shared_ptr<void> peer_front = ServePeers(*node);
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Front> grpc_front, ServeGrpc(*node, listen, tls));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Front> http_front,
                        ServeHttp(*node, http, config.http.tls ? tls : std::nullopt));
  fmt::print("reeld ready grpc={} http={}\n", grpc_front->address().ToString(),
             http_front->address().ToString());
  std::fflush(stdout);
  LogAsJson({LogEntry::kInfo,
             "serving",
             {{"version", REEL_VERSION},
              {"grpc", grpc_front->address().ToString()},
              {"http", http_front->address().ToString()}}});

  const int signal = WaitForStopSignal(signals, options, node->authenticator());
  LogAsJson({LogEntry::kInfo, "draining"});
  node->Drain();
  if (signal != SIGHUP) return absl::OkStatus();
  return Unavailable("stopping, to be started again with fresh copies of its credentials");
}

}  // namespace
}  // namespace reel

int main(int argc, char** argv) {
  reel::Options options;
  return reel::RunProgram(
      "reeld", "Stores matches, and serves their kill cams, highlights and spectators.", argc, argv,
      [&](reel::Command& program) {
        program.Add("--data", "DIR", options.data, "Where the store is, or is to be made")
            .Required();
        program.Add("--listen", "HOST:PORT", options.listen, "For gRPC; port 0 picks a free one");
        program.Add("--http", "HOST:PORT", options.http, "For HTTP; port 0 picks a free one");
        program.Add(
            "--auth-key", "FILE", options.keys,
            "Ask for tokens signed with this secret, key in PEM, or key set in JWKS. Give it "
            "again for more; SIGHUP reads them again");
        program.Flag("--no-auth", options.no_auth, "Serve anyone, even beyond loopback");
        program.Flag("--supervised", options.supervised,
                     "It is restarted if it fails, so on SIGHUP it may exit to have systemd's "
                     "credentials copied again");
        program.Add("--tls-cert", "FILE", options.tls_cert,
                    "For TLS: the chain of certificates, in PEM");
        program.Add("--tls-key", "FILE", options.tls_key, "For TLS: the private key, in PEM");
        program.Add("--config", "FILE", options.config, "Settings, in TOML");
        program.Add("--node", "NAME", options.node,
                    "Which node of the configuration's cluster this is");
        program.Examples({"reeld --data replays",
                          "reeld --data replays --listen 0.0.0.0:7420 --auth-key studio.pub "
                          "--tls-cert chain.pem --tls-key key.pem"});
        program.Run([&] { return reel::Serve(options); });
      });
}
