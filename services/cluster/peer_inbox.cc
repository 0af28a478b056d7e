#include "services/cluster/peer_inbox.h"

#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"

namespace reel {

PeerInbox::PeerInbox(Cluster& cluster)
    : responses_(cluster.call_connection().Subscribe(
          cluster.InboxSubject("turns", "*"), std::bind_front(&PeerInbox::OnMessage, this))) {}

void PeerInbox::OnMessage(const NatsConnection::Message& message) {
  internal::PeerTurn response;
  if (!ParseQuietly(message.bytes, response)) return;
  if (message.no_responders) *response.mutable_failure() = ToWire(Unavailable("it is not running"));

  const MutexLock lock(mutex_);
  const auto found = mailboxes_.find(message.subject);
  if (found == mailboxes_.end()) return;
  Mailbox& mailbox = *found->second;
  mailbox.received_any = true;
  const bool is_wanted = response.turn() == mailbox.wanted || message.no_responders;
  if (mailbox.response || response.waiting() || !is_wanted) return;
  mailbox.response = std::move(response);
  mailbox.arrived_at = Clock::now();
  mailbox.wake();
}

}  // namespace reel
