#include "services/read/forwarded.h"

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
  Relay(Cluster& cluster, internal::PeerCall call, const std::string& match, Watchers& watchers)
      : upstream_(cluster, std::move(call), match, [&watchers, match] { watchers.Wake(match); }) {}

  Cursor::Progress Next(Feed::Issue& issue) override {
    while (true) {
      absl::StatusOr<std::optional<internal::PeerTurn>> polled = upstream_.Poll();
      if (polled.ok() && !*polled) return Cursor::Progress::kWaiting;
      if (!polled.ok() || (*polled)->last() || upstream_.unread() > kLongestUnread)
        return Cursor::Progress::kDone;
      internal::PeerTurn& turn = **polled;
      messages_.push_back(std::make_shared<std::string>(std::move(*turn.mutable_message())));
      if (turn.has_insiders())
        insiders_ = std::make_shared<GuardedView::Players>(turn.insiders().players().begin(),
                                                           turn.insiders().players().end());
      if (!turn.has_after()) continue;
      issue.messages = std::exchange(messages_, {});
      issue.after = FromWire(turn.after());
      issue.insiders = insiders_;
      return Cursor::Progress::kResponse;
    }
  }

 private:
  Upstream upstream_;
  std::vector<SharedMessage> messages_;
  std::shared_ptr<const GuardedView::Players> insiders_ = std::make_shared<GuardedView::Players>();
};

class Forwarded final : public Reply {
 public:
  Forwarded(Caller& caller, internal::PeerCall call, std::string match)
      : Reply(caller),
        cluster_(*caller.node().cluster()),
        call_(std::move(call)),
        match_(std::move(match)) {
    upstream_.emplace(cluster_, call_, match_, caller.wake());
  }

  ~Forwarded() override {
    if (seat_) caller().metrics().viewers.Decrement();
  }

  bool quick() const override { return true; }

 private:
  absl::StatusOr<Turn> Next() override {
    if (seat_) {
      // The relay must be polled every so often, even if nothing has come.
      if (const auto message = seat_->Next(caller().epoch() + caller().now_ms() / 500))
        return Turn{*message};
      GoOnAlone(ToWire(*seat_->position()));
      seat_.reset();
      caller().metrics().viewers.Decrement();
    }
    REEL_ASSIGN_OR_RETURN(std::optional<internal::PeerTurn> turn, upstream_->Poll());
    if (!turn) return Turn();
    if (turn->has_seat()) {
      TakeSeat(turn->seat(), turn->after());
      return Next();
    }
    return Turn{turn->has_message()
                    ? std::make_shared<std::string>(std::move(*turn->mutable_message()))
                    : nullptr,
                turn->last()};
  }

  void TakeSeat(const internal::PeerTurn::Seat& offer, const internal::Bookmark& at) {
    upstream_.reset();
    if (!caller().watching()) caller().Watch();
    const auto relay = [&] {
      internal::PeerCall call = call_;
      *call.mutable_grant() =
          ToWire(Grant{.scope = offer.everything() ? Scope::kAdmin : Scope::kSpectate,
                       .player = offer.insider(),
                       .delay_seconds = static_cast<double>(offer.delay_seconds()),
                       .anonymous = offer.while_public()});
      Upstream::Resume(call, match_, at, /*relay=*/true);
      return std::make_unique<Relay>(cluster_, std::move(call), match_, caller().node().watchers());
    };
    seat_ = caller().node().relays().Join(
        {match_, offer.serial(), offer.everything(), offer.while_public(), offer.delay_seconds(),
         offer.insider()},
        caller().grant().player, FromWire(at), relay);
    seat_ ? caller().metrics().viewers.Increment() : GoOnAlone(at);
  }

  void GoOnAlone(const internal::Bookmark& from) {
    Upstream::Resume(call_, match_, from, /*relay=*/false);
    upstream_.emplace(cluster_, call_, match_, caller().wake());
  }

  Cluster& cluster_;
  internal::PeerCall call_;
  const std::string match_;
  std::optional<Upstream> upstream_;  // It has one or the other.
  std::optional<Seat> seat_;
};

}  // namespace

std::unique_ptr<Reply> Forward(Caller& caller, uint32_t shard, const std::string& match,
                               std::string_view route, std::string request) {
  internal::PeerCall call;
  call.set_shard(shard);
  call.set_route(std::string(route));
  call.set_request(std::move(request));
  *call.mutable_grant() = ToWire(caller.grant());
  caller.Attend(match);
  return std::make_unique<Forwarded>(caller, std::move(call), match);
}

}  // namespace reel
