#include "services/read/cluster_forwarding.h"

#include "core/base/status.h"
#include "services/cluster/remote_call.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

// A relay that lies unread for this long has only viewers who have stalled.
constexpr Duration kLongestUnread(2000);

// A feed's issues, as a holder makes them.
class Relay final : public Feed::Source {
 public:
  Relay(Cluster& cluster, internal::PeerCall call, const std::string& match, Notifier& notifier)
      : upstream_(cluster, std::move(call), match, [&notifier, match] { notifier.Wake(match); }) {}

  Cursor::Progress Next(Feed::Update& update) override {
    while (true) {
      absl::StatusOr<std::optional<internal::PeerTurn>> polled = upstream_.Poll();
      if (polled.ok() && !*polled) return Cursor::Progress::kWaiting;
      if (!polled.ok() || (*polled)->last() || upstream_.unread() > kLongestUnread)
        return Cursor::Progress::kDone;
      internal::PeerTurn& turn = **polled;
      messages_.push_back(std::make_shared<std::string>(std::move(*turn.mutable_message())));
      if (turn.has_insiders())
        insiders_ = std::make_shared<AuthorisedView::Players>(turn.insiders().players().begin(),
                                                              turn.insiders().players().end());
      if (!turn.has_after()) continue;
      update.messages = std::exchange(messages_, {});
      update.after = FromWire(turn.after());
      update.insiders = insiders_;
      return Cursor::Progress::kResponse;
    }
  }

 private:
  RemoteCall upstream_;
  std::vector<SharedMessage> messages_;
  std::shared_ptr<const AuthorisedView::Players> insiders_ =
      std::make_shared<AuthorisedView::Players>();
};

class Forwarded final : public Reply {
 public:
  Forwarded(RequestContext& context, internal::PeerCall call, std::string match)
      : Reply(context),
        cluster_(*context.node().cluster()),
        call_(std::move(call)),
        match_(std::move(match)) {
    upstream_.emplace(cluster_, call_, match_, context.wake());
  }

  ~Forwarded() override {
    if (seat_) context().metrics().viewers.Decrement();
  }

  bool is_nonblocking() const override { return true; }

 private:
  absl::StatusOr<Part> Next() override {
    if (seat_) {
      // The relay must be polled every so often, even if nothing has come.
      if (const auto message = seat_->Next(context().epoch() + context().now_ms() / 500))
        return Part{*message};
      GoOnAlone(ToWire(*seat_->position()));
      seat_.reset();
      context().metrics().viewers.Decrement();
    }
    REEL_ASSIGN_OR_RETURN(std::optional<internal::PeerTurn> turn, upstream_->Poll());
    if (!turn) return Part();
    if (turn->has_seat()) {
      TakeSeat(turn->seat(), turn->after());
      return Next();
    }
    return Part{turn->has_message()
                    ? std::make_shared<std::string>(std::move(*turn->mutable_message()))
                    : nullptr,
                turn->last()};
  }

  void TakeSeat(const internal::PeerTurn::Seat& offer, const internal::Bookmark& at) {
    upstream_.reset();
    if (!context().watching()) context().Watch();
    const auto relay = [&] {
      internal::PeerCall call = call_;
      *call.mutable_grant() =
          ToWire(Grant{.scope = offer.everything() ? Scope::kAdmin : Scope::kSpectate,
                       .player = offer.insider(),
                       .delay_seconds = static_cast<double>(offer.delay_seconds()),
                       .anonymous = offer.while_public()});
      RemoteCall::Resume(call, match_, at, /*relay=*/true);
      return std::make_unique<Relay>(cluster_, std::move(call), match_,
                                     context().node().notifier());
    };
    seat_ = context().node().relays().Join(
        {match_, offer.serial(), offer.everything(), offer.while_public(), offer.delay_seconds(),
         offer.insider()},
        context().grant().player, FromWire(at), relay);
    seat_ ? context().metrics().viewers.Increment() : GoOnAlone(at);
  }

  void GoOnAlone(const internal::Bookmark& from) {
    RemoteCall::Resume(call_, match_, from, /*relay=*/false);
    upstream_.emplace(cluster_, call_, match_, context().wake());
  }

  Cluster& cluster_;
  internal::PeerCall call_;
  const std::string match_;
  std::optional<RemoteCall> upstream_;  // It has one or the other.
  std::optional<FeedSubscription> seat_;
};

}  // namespace

std::unique_ptr<Reply> Forward(RequestContext& context, uint32_t shard, const std::string& match,
                               std::string_view route, std::string request) {
  internal::PeerCall call;
  call.set_shard(shard);
  call.set_route(std::string(route));
  call.set_request(std::move(request));
  *call.mutable_grant() = ToWire(context.grant());
  context.Attend(match);
  return std::make_unique<Forwarded>(context, std::move(call), match);
}

}  // namespace reel
