#include "services/read/cluster_forwarding.h"

#include "core/base/status.h"
#include "services/cluster/remote_call.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

// A relay whose response lies unread for this long has only viewers who have stalled.
constexpr Duration kMaxRelayUnreadTime(2000);
// A relay must be polled this often even if nothing has come, so that it repeats its request.
constexpr int64_t kRelayPollMs = 500;

// Feeds all of this node's viewers in one audience from a single call to a holder.
class RelaySource final : public Feed::Source {
 public:
  RelaySource(Cluster& cluster, internal::PeerCall call, const std::string& match,
              Notifier& notifier)
      : upstream_(cluster, std::move(call), match, [&notifier, match] { notifier.Wake(match); }) {}

  Cursor::Progress Next(Feed::Update& update) override {
    while (true) {
      absl::StatusOr<std::optional<internal::PeerTurn>> polled = upstream_.Poll();
      if (!polled.ok()) return Cursor::Progress::kDone;
      if (!polled->has_value()) return Cursor::Progress::kWaiting;
      internal::PeerTurn& response = **polled;
      if (response.last() || upstream_.unread_time() > kMaxRelayUnreadTime) {
        return Cursor::Progress::kDone;
      }

      messages_.push_back(std::make_shared<std::string>(std::move(*response.mutable_message())));
      if (response.has_insiders()) {
        const auto& players = response.insiders().players();
        private_readers_ =
            std::make_shared<AuthorisedView::Players>(players.begin(), players.end());
      }
      if (!response.has_after()) continue;
      update.messages = std::exchange(messages_, {});
      update.after = FromWire(response.after());
      update.private_readers = private_readers_;
      return Cursor::Progress::kResponse;
    }
  }

 private:
  RemoteCall upstream_;
  std::vector<SharedMessage> messages_;  // Of the update that has not all come.
  std::shared_ptr<const AuthorisedView::Players> private_readers_ =
      std::make_shared<AuthorisedView::Players>();
};

// Passes on a holder's responses. When a viewer reaches the live edge, the holder ends the call and
// names the viewer's audience, and the viewer subscribes to this node's relay feed for that.
class ForwardedReply final : public Reply {
 public:
  ForwardedReply(RequestContext& context, internal::PeerCall call, std::string match)
      : Reply(context),
        cluster_(*context.node().cluster()),
        call_(std::move(call)),
        match_(std::move(match)) {
    upstream_.emplace(cluster_, call_, match_, context.wake());
  }

  ~ForwardedReply() override {
    if (subscription_) context().metrics().viewers.Decrement();
  }

  bool is_nonblocking() const override { return true; }

 private:
  absl::StatusOr<Part> Next() override {
    if (subscription_) {
      const uint64_t epoch = context().epoch() + context().now_ms() / kRelayPollMs;
      if (const std::optional<SharedMessage> message = subscription_->Next(epoch)) {
        return Part{*message};
      }
      ResumeOwnCall(ToWire(*subscription_->position()));
      subscription_.reset();
      context().metrics().viewers.Decrement();
    }

    REEL_ASSIGN_OR_RETURN(std::optional<internal::PeerTurn> response, upstream_->Poll());
    if (!response) return Part();
    if (response->has_seat()) {
      SubscribeToRelay(response->seat(), response->after());
      return Next();
    }
    Part part{.last = response->last()};
    if (response->has_message()) {
      part.message = std::make_shared<std::string>(std::move(*response->mutable_message()));
    }
    return part;
  }

  void SubscribeToRelay(const internal::PeerTurn::Seat& offer, const internal::Bookmark& from) {
    upstream_.reset();
    if (!context().watching()) context().Watch();
    const FeedRegistry::Audience audience{.match = match_,
                                          .serial = offer.serial(),
                                          .everything = offer.everything(),
                                          .while_public = offer.while_public(),
                                          .delay_seconds = offer.delay_seconds(),
                                          .private_reader = offer.insider()};
    subscription_ = context().node().relay_feeds().Subscribe(
        audience, context().grant().player, FromWire(from), [&] { return NewRelay(offer, from); });
    if (subscription_) {
      context().metrics().viewers.Increment();
    } else {
      ResumeOwnCall(from);
    }
  }

  // The relay's call has the grant of the whole audience, and not that of this viewer.
  std::unique_ptr<Feed::Source> NewRelay(const internal::PeerTurn::Seat& audience,
                                         const internal::Bookmark& from) const {
    internal::PeerCall call = call_;
    *call.mutable_grant() =
        ToWire(Grant{.scope = audience.everything() ? Scope::kAdmin : Scope::kSpectate,
                     .player = audience.insider(),
                     .delay_seconds = static_cast<double>(audience.delay_seconds()),
                     .anonymous = audience.while_public()});
    RemoteCall::SetResumeRequest(call, match_, from, /*relay=*/true);
    return std::make_unique<RelaySource>(cluster_, std::move(call), match_,
                                         context().node().notifier());
  }

  void ResumeOwnCall(const internal::Bookmark& from) {
    RemoteCall::SetResumeRequest(call_, match_, from, /*relay=*/false);
    upstream_.emplace(cluster_, call_, match_, context().wake());
  }

  Cluster& cluster_;
  internal::PeerCall call_;
  const std::string match_;
  // Exactly one of these is present.
  std::optional<RemoteCall> upstream_;
  std::optional<FeedSubscription> subscription_;
};

}  // namespace

std::unique_ptr<Reply> Forward(RequestContext& context, uint32_t shard, const std::string& match,
                               std::string_view route, std::string request) {
  internal::PeerCall call;
  call.set_shard(shard);
  call.set_route(std::string(route));
  call.set_request(std::move(request));
  *call.mutable_grant() = ToWire(context.grant());
  context.SetCurrentMatch(match);
  return std::make_unique<ForwardedReply>(context, std::move(call), match);
}

}  // namespace reel
