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

class Tickets {
 public:
  // The service must outlive it.
  Tickets(reel::Service& service, std::string match)
      : service_(service), match_(std::move(match)) {}

  void Order(EntityId avatar, std::string player) {
    orders_.push_back({avatar, std::move(player)});
  }
  // Call it every tick. It hands over those that have come, and asks again for those that failed.
  void Deliver(Tick tick, reel::engine::NetServer& net);

 private:
  struct Ticket {
    EntityId avatar = 0;
    std::string player;
    Tick due = 0;
    std::future<absl::StatusOr<std::string>> token;
  };

  reel::Service& service_;
  const std::string match_;
  std::list<Ticket> orders_;
};

}  // namespace arena
