// Datagrams, which may be lost, delayed or reordered: over UDP, or over a simulated network.
//
//   auto socket = OpenUdp("127.0.0.1:0");
//
//   SimulatedNetwork network({.round_trip = 100ms, .loss = 0.1}, seed);
//   auto server = network.Open("server");
//
// A socket belongs to one thread at a time, and a simulated network with all its sockets likewise.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "engine/frame_clock.h"

namespace reel::engine {

// With UDP's and IPv6's headers it is within the 1,280 bytes that every path must carry.
inline constexpr size_t kMaxDatagramBytes = 1200;

struct Datagram {
  std::string from;
  std::string bytes;
};

class Socket {
 public:
  virtual ~Socket() = default;

  virtual std::string address() const = 0;
  // Send and Receive never block. A datagram that cannot be sent is lost, like any other.
  virtual void Send(const std::string& to, std::string_view bytes) = 0;
  virtual std::optional<Datagram> Receive() = 0;
  // Blocks until there is something to receive, or for this long.
  virtual void Wait(Time timeout) = 0;
};

// Turns HOST:PORT into the numeric form that UDP sockets take and give. It may ask a name server.
absl::StatusOr<std::string> ResolveUdp(std::string_view address);
// Port 0 picks a free one.
absl::StatusOr<std::unique_ptr<Socket>> OpenUdp(std::string_view address);
// A socket from which to reach a resolved address. It is on loopback if that address is.
absl::StatusOr<std::unique_ptr<Socket>> OpenUdpToward(const std::string& address);

struct NetworkConditions {
  Time round_trip{};
  Time jitter{};    // Each datagram is early or late by up to half of this.
  double loss = 0;  // Each way.
};

// The same seed and the same calls give the same deliveries. Its sockets may outlive it.
class SimulatedNetwork {
 public:
  SimulatedNetwork(NetworkConditions conditions, uint64_t seed);

  std::unique_ptr<Socket> Open(std::string address);
  void Change(NetworkConditions conditions);
  // Time stands still between calls, so its sockets never wait.
  void AdvanceTo(Time now);

 private:
  struct Medium;
  class Port;

  std::shared_ptr<Medium> medium_;
};

}  // namespace reel::engine
