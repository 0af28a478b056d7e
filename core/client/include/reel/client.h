// A Service that is reached over gRPC.
//
//   auto service = reel::Connect("replays.example.com:7420");
//   reel::Recorder recorder(header, service->NewSink());
//
// All the sinks of one service share one stream, which reconnects for as long as they live and
// sends again what was not acknowledged. The thread rules are those of reel/source.h.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "reel/source.h"

namespace reel {

struct ClientOptions {
  std::string token;                                 // Sent with every call, as a bearer token.
  Duration call_timeout = std::chrono::seconds(10);  // Of Info, Events and List, for each page.
};

// Returns at once, and connects when it is first used. `addresses` is HOST:PORT, or several with
// commas between, of which the next is tried when one cannot be reached. If they are malformed,
// every call fails and says so.
std::unique_ptr<Service> Connect(const std::string& addresses, ClientOptions options = {});

}  // namespace reel
