// A server and bots on the wall's clock, over UDP.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"

#include "arena/client/bot.h"
#include "arena/client/client.h"
#include "arena/server/level_uploader.h"
#include "arena/server/server.h"

namespace arena {

// Returns a random number from the operating system, for nonces, seeds and ids.
uint64_t SecureRandom();

// A client with a UDP socket of its own.
struct Connection {
  // `options.server` is any HOST:PORT, and the nonce is filled in.
  static absl::StatusOr<Connection> Open(ClientOptions options);

  std::unique_ptr<reel::engine::Socket> socket;
  std::unique_ptr<Client> client;
};

// Bots that play on one thread.
class Bots {
 public:
  struct Member {
    Connection connection;
    Bot bot;
    int deaths = 0;
    int kill_cams = 0;        // How many were played to their end.
    bool match_over = false;  // Once it is true, any replay is the play of the match.
    bool saw_play_of_the_match = false;
  };

  // Called when a bot's replay ends, with the reason if it did not play to its end.
  using ReplayCallback = std::function<void(const Member&, const absl::Status&)>;

  // The options' name is ignored.
  static absl::StatusOr<Bots> Connect(ClientOptions options, int count, uint64_t seed);

  // Call it every millisecond or so.
  void Update(Time now, const ReplayCallback& on_replay_end = {});
  // OK for as long as they are all playing, and then as for a NetClient.
  absl::Status status() const;
  // Whether the match is over for them all, and they have nothing left to watch.
  bool done() const;
  std::vector<Member>& members() { return members_; }

 private:
  // Runs the member's live world and any replay, as a client does when it draws.
  static void Present(Member& member, int frames, const ReplayCallback& on_replay_end);

  std::vector<Member> members_;
  reel::engine::FrameClock display_;
};

// A server on a UDP port, with bots of its own that fill some of the seats.
class HostedMatch {
 public:
  static absl::StatusOr<std::unique_ptr<HostedMatch>> Open(const std::string& listen,
                                                           ServerOptions options, int bots,
                                                           std::unique_ptr<reel::ChunkSink> sink);

  // Plays until `over` says so, and then waits for the recording to be stored. If recording fails
  // the game goes on, and `warn` is told at once.
  absl::Status Run(const std::function<bool(Tick)>& over,
                   const std::function<void(const std::string&)>& warn);

  std::string address() const { return socket_->address(); }

 private:
  HostedMatch(std::unique_ptr<reel::engine::Socket> socket, const ServerOptions& options, Bots bots,
              std::unique_ptr<reel::ChunkSink> sink)
      : socket_(std::move(socket)),
        server_(options, *socket_, std::move(sink)),
        bots_(std::move(bots)) {
    if (options.replays != nullptr) level_upload_ = UploadLevel(*options.replays);
  }

  std::unique_ptr<reel::engine::Socket> socket_;
  Server server_;
  Bots bots_;
  std::jthread level_upload_;
};

}  // namespace arena
