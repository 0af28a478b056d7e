// The client's end of the netcode: inputs out, and snapshots into a timeline.
//
//   each loop:
//     client.Receive(now);
//     while (const auto tick = client.TakeCommandFrame()) client.Add(*tick, ReadControls());
//     client.Send(now);
//     if (client.playing()) live_world.Step(client.timeline(), client.playhead());
//
// It belongs to one thread at a time, and never blocks. The socket must outlive it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"

#include "engine/difference.h"
#include "engine/net.h"
#include "reel/timeline.h"

namespace reel::engine {

struct NetClientOptions {
  std::string server;  // Its address, as the socket spells it.
  std::string version;
  std::string name;
  uint64_t nonce = 0;  // On a real network it must be unguessable.
};

struct NetStats {
  Time ping{};        // There and back, on the network alone.
  Time round_trip{};  // From giving an input to having the snapshot of its tick.
  Time frame{};       // The length of a command frame just now.
  double buffer = 0;  // Frames by which inputs are meant to reach the server early.
  double delay = 0;   // Frames by which the playhead is meant to trail the newest snapshot.
  int64_t starvations = 0;
};

class NetClient {
 public:
  NetClient(Socket& socket, const Schema& schema, NetClientOptions options);
  // Tells the server that this client is leaving.
  ~NetClient();

  // Handles the datagrams that have arrived, and advances the clocks.
  void Receive(Time now);
  // The next tick that needs an input, if one is due. Ticks rise, and after a stall they skip.
  std::optional<Tick> TakeCommandFrame();
  void Add(Tick tick, Input input);
  // Tells the server of a misprediction, along with the inputs. Report them in order of tick.
  void Report(Difference misprediction);
  // Sends every input that is not yet acknowledged, if there is a new one or a frame has passed.
  void Send(Time now);

  // Not OK once it is over: Cancelled if the server closed, Aborted if it dismissed this client,
  // and otherwise why it failed.
  const absl::Status& status() const;
  bool playing() const { return !timeline().empty(); }
  const Timeline& timeline() const;

  // The last text that NetServer::SendNote has delivered, or empty.
  const std::string& note() const;

  // The rest require playing().
  const std::string& greeting() const;
  EntityId avatar() const;  // The entity that this client controls.
  // The tick at which to show the other players. It may be past the timeline's end.
  double playhead() const;
  // The last tick that was taken, plus the fraction of a frame that has passed since.
  double command_clock() const;
  NetStats stats() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace reel::engine
