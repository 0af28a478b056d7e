// Gets each player a token for their own kill cams, without ever holding up a tick.
#pragma once

#include <future>
#include <list>
#include <string>
#include <utility>

#include "arena/shared/components.h"
#include "engine/net_server.h"
#include "reel/source.h"

namespace arena {

class TokenIssuer {
 public:
  // The service must outlive it.
  TokenIssuer(reel::Service& service, std::string match)
      : service_(service), match_(std::move(match)) {}

  void Request(EntityId avatar, std::string player) {
    pending_.push_back({avatar, std::move(player)});
  }
  // Call it every tick. It sends players the tokens that have arrived, and retries failed requests.
  void Deliver(Tick tick, reel::engine::NetServer& net);

 private:
  struct PendingToken {
    EntityId avatar = 0;
    std::string player;
    Tick retry_at = 0;
    std::future<absl::StatusOr<std::string>> token;  // Valid while a request is in flight.
  };

  // Returns true once the token has been sent, or the player has left.
  bool Poll(PendingToken& pending, Tick tick, reel::engine::NetServer& net);

  reel::Service& service_;
  const std::string match_;
  std::list<PendingToken> pending_;
};

}  // namespace arena
