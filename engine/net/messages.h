// What a client and a server say to each other, one message to a datagram.
//
//   client                          server
//     Hello      ───────────────▶
//                ◀───────────────   Welcome, with a token that only this address can have seen
//     Inputs     ───────────────▶   the first takes a seat
//                ◀───────────────   SnapshotPart, every tick
//     Note       ◀──────────────▶   Note, for this client alone
//     Goodbye    ◀──────────────▶   Goodbye
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/difference.h"
#include "engine/net.h"
#include "reel/schema.h"

namespace reel::engine {

inline constexpr size_t kMaxPartBytes = kMaxDatagramBytes - 100;  // The rest is for its header.
inline constexpr int64_t kMaxSnapshotParts = 64;
inline constexpr size_t kMaxReports = 3;  // The most mispredictions in one packet.
inline constexpr size_t kMaxReportedName = 64;
inline constexpr int kGoodbyeCopies = 5;  // Nothing answers one, so it is sent a few times.

// It is padded to a full datagram, so that a forged one cannot be used to amplify traffic.
struct Hello {
  uint64_t nonce = 0;
  uint64_t protocol = 0;
  std::string name;
};

struct Welcome {
  uint64_t nonce = 0;
  uint64_t token = 0;
  std::string greeting;
};

// The timestamp of the other side's last message, and how long ago that message arrived.
struct Echo {
  int64_t sent_us = -1;  // Negative if there has been none.
  int64_t held_us = 0;
};

struct Inputs {
  uint64_t token = 0;
  int64_t sequence = 0;
  int64_t sent_us = 0;
  Echo echo;
  Tick acknowledged = -1;  // The newest snapshot that the client has.
  Tick first = 0;
  std::vector<Input> inputs;        // For `first` and the ticks after it.
  std::vector<Difference> reports;  // The oldest mispredictions that the server has yet to hear of.
};

struct SnapshotPart {
  uint64_t token = 0;
  int64_t sent_us = 0;
  Echo echo;
  Tick acknowledged = -1;   // The newest input that the server has.
  int64_t starvations = 0;  // On how many ticks so far it has had to repeat an input.
  int64_t avatar = 0;
  Tick reported = -1;  // The tick of the last misprediction that it has heard of.
  Tick tick = 0;
  Tick baseline = -1;  // Negative if the snapshot stands alone.
  int64_t part = 0;
  int64_t parts = 1;
  std::string bytes;
};

struct Goodbye {
  uint64_t token = 0;  // Or the nonce of a Hello that is refused.
  std::string reason;
  int64_t dismissed = 0;  // 1 if the game goes on without this client.
};

// The server sends it until the client sends it back, without the text.
struct Note {
  uint64_t token = 0;
  int64_t serial = 0;
  std::string text;
};

using NetMessage = std::variant<Hello, Welcome, Inputs, SnapshotPart, Goodbye, Note>;

// A datagram ends in a checksum, by which Unpack rejects damage and other programs' traffic.
std::string Pack(NetMessage message);
std::optional<NetMessage> Unpack(std::string_view datagram);

// Two builds can play together if these agree.
uint64_t ProtocolOf(const Schema& schema, std::string_view version);

// Moves a running average an eighth of the way to a new measurement.
inline void Smooth(std::optional<Time>& average, Time measured) {
  average = average ? *average + (measured - *average) / 8 : measured;
}

// Measures round trips without the two sides' clocks having to agree.
class PingMeter {
 public:
  void OnReceived(int64_t sent_us, Time now) {
    last_sent_us_ = sent_us;
    last_received_ = now;
  }
  Echo MakeEcho(Time now) const { return {last_sent_us_, (now - last_received_).count()}; }

  // Returns how long a message and its echo spent on the network, or nothing if the echo cannot be
  // true.
  static std::optional<Time> Ping(const Echo& echo, Time now);

 private:
  int64_t last_sent_us_ = -1;  // By the other side's clock.
  Time last_received_{};
};

}  // namespace reel::engine
