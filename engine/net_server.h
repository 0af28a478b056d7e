// The server's end of the netcode: inputs in, snapshots out. It trusts no packet, and one that is
// malformed, repeated or ahead of its time changes nothing.
//
//   each loop:
//     server.Receive(now);
//     each frame that is due:
//       for (const auto& [avatar, input, ping] : server.TakeInputs(tick)) Obey(avatar, input);
//       Simulate();
//       server.Send(frame, now);
//
// It belongs to one thread at a time, and never blocks. The socket and the host must outlive it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

#include "engine/difference.h"
#include "engine/net.h"
#include "reel/timeline.h"

namespace reel::engine {

// The game implements this to decide who plays. It is called from Receive and Dismiss.
class Host {
 public:
  virtual ~Host() = default;

  // Returns the entity that the newcomer is to control, or the reason to give for turning them
  // away. The name is whatever bytes the client sent.
  virtual absl::StatusOr<EntityId> Join(const std::string& name) = 0;
  virtual void Leave(EntityId avatar) = 0;
  // A packet with any input that is not valid is dropped whole.
  virtual bool Valid(Input input) const = 0;
};

struct NetServerOptions {
  std::string version;   // A client with another, or with another schema, is turned away.
  std::string greeting;  // Sent to each client. It might be the match's id.
  uint64_t seed = 0;     // For tokens. On a real network it must be unguessable.
};

struct PlayerInput {
  EntityId avatar = 0;
  Input input = 0;
  Time ping{};
  // The mispredictions that the client has newly reported, with at most one for each tick.
  std::vector<Difference> mispredictions;
};

// How far to rewind, in ticks, for a player who claims to have seen the others this far back. It is
// no more than that player's ping could explain, and leaves out what is beyond kMaxCompensatedPing.
double GrantRewind(double claimed, Time ping);

class NetServer {
 public:
  struct PeerStats {
    EntityId avatar = 0;
    Tick buffered = 0;  // Inputs that are waiting for their tick.
    int64_t starvations = 0;
  };

  NetServer(Socket& socket, Host& host, const Schema& schema, const NetServerOptions& options);
  ~NetServer();

  void Receive(Time now);
  // Returns an input for each player, in the order in which they joined. If a player's input has
  // not arrived, their last one is repeated, and their client is told so.
  std::vector<PlayerInput> TakeInputs(Tick tick);
  // Frames come in order of tick. The last may be sent again, for those who lack it.
  void Send(const Frame& frame, Time now);
  // Sends text to one client alone, such as its token for replays. The note is repeated with each
  // frame until it arrives or another replaces it. It may have up to kMaxNoteLength bytes.
  absl::Status SendNote(EntityId avatar, std::string note);
  // Disconnects one client, and tells it why. It calls Host::Leave.
  void Dismiss(EntityId avatar, std::string_view reason);
  // Disconnects every client, and tells each why. It does not call Host::Leave.
  void Close(std::string_view reason);

  const Timeline& history() const;  // The frames that were sent, for rewinding.
  std::vector<PeerStats> peers() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace reel::engine
