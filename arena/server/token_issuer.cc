#include "arena/server/token_issuer.h"

#include <algorithm>
#include <chrono>

namespace arena {

void Tickets::Deliver(Tick tick, reel::engine::NetServer& net) {
  constexpr std::chrono::hours kLongestMatch(24);
  orders_.remove_if([&](Ticket& ticket) {
    if (!ticket.token.valid()) {
      if (tick < ticket.due) return false;
      if (std::ranges::count(net.peers(), ticket.avatar,
                             &reel::engine::NetServer::PeerStats::avatar) == 0)
        return true;
      ticket.token = std::async(std::launch::async, &reel::Service::PlayerToken, &service_,
                                reel::PlayerTokenRequest{match_, ticket.player, kLongestMatch});
    }
    if (ticket.token.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    const absl::StatusOr<std::string> token = ticket.token.get();
    if (token.ok()) net.Tell(ticket.avatar, *token).IgnoreError();  // They may have left.
    ticket.due = tick + Ticks(1);
    return token.ok();
  });
}

}  // namespace arena
