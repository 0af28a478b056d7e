#include "arena/server/token_issuer.h"

#include <algorithm>
#include <chrono>

namespace arena {

void TokenIssuer::Deliver(Tick tick, reel::engine::NetServer& net) {
  pending_.remove_if([&](PendingToken& pending) { return Poll(pending, tick, net); });
}

bool TokenIssuer::Poll(PendingToken& pending, Tick tick, reel::engine::NetServer& net) {
  constexpr std::chrono::hours kLongestMatch(24);
  if (!pending.token.valid()) {
    if (tick < pending.retry_at) return false;
    const bool has_left = std::ranges::count(net.peers(), pending.avatar,
                                             &reel::engine::NetServer::PeerStats::avatar) == 0;
    if (has_left) return true;
    pending.token = std::async(std::launch::async, &reel::Service::PlayerToken, &service_,
                               reel::PlayerTokenRequest{match_, pending.player, kLongestMatch});
  }
  if (pending.token.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  const absl::StatusOr<std::string> token = pending.token.get();
  if (!token.ok()) {
    pending.retry_at = tick + Ticks(1);
    return false;
  }
  net.SendNote(pending.avatar, *token).IgnoreError();  // The player may have left.
  return true;
}

}  // namespace arena
