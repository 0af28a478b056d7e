#include "services/read/match_viewer.h"

#include <optional>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/query/requests.h"
#include "reel/limits.h"
#include "services/cluster/wire.h"
#include "services/read/highlights.h"
#include "services/read/viewer_reply.h"

namespace reel {
namespace {

// A viewer that follows a match to its end subscribes to a feed when it reaches the live edge, and
// goes back to the store if it falls behind the feed. If another node forwarded the call, the
// viewer is handed back to that node instead, to share a feed there.
//
// Between nodes, an audience is sent as a PeerTurn::Seat, and private readers as its "insiders".
class MatchViewer final : public ViewerReply {
 public:
  // `from` is a request or a position. A relay is a call that feeds a whole audience on another
  // node.
  MatchViewer(RequestContext& context, std::shared_ptr<AuthorisedView> match, std::string id,
              auto from, bool is_relay = false)
      : ViewerReply(context, std::move(match)),
        match_(std::move(id)),
        is_relay_(is_relay),
        cursor_(std::make_unique<Cursor>(view(), std::move(from))) {}

  bool is_nonblocking() const override { return subscription_.has_value(); }

  void Annotate(internal::PeerTurn& response) override {
    const Cursor::Position* position =
        subscription_ ? subscription_->position() : cursor_->position();
    if (position != nullptr) *response.mutable_after() = ToWire(*position);
    if (hand_back_) *response.mutable_seat() = *hand_back_;

    const auto& readers = subscription_ ? subscription_->private_readers() : private_readers_;
    if (is_relay_ && readers != nullptr && readers != sent_private_readers_) {
      sent_private_readers_ = readers;
      response.mutable_insiders()->mutable_players()->Add(readers->begin(), readers->end());
    }
  }

 private:
  absl::StatusOr<Part> Next() override {
    if (subscription_) return NextFromFeed();
    return NextFromStore();
  }

  Part NextFromFeed() {
    if (const std::optional<SharedMessage> message = subscription_->Next(context().epoch())) {
      return Part{*message};
    }
    cursor_ = std::make_unique<Cursor>(view(), *subscription_->position());
    subscription_.reset();
    // This poll was promised not to block, and the store may, so it is read on the next one.
    context().wake()();
    return Part();
  }

  absl::StatusOr<Part> NextFromStore() {
    REEL_ASSIGN_OR_RETURN(Part part, Read(*cursor_));
    if (is_relay_) {
      REEL_ASSIGN_OR_RETURN(private_readers_, view()->PrivateReaders());
    }
    if (part.message != nullptr) has_sent_ = true;

    const Cursor::Position* position = cursor_->position();
    const bool at_live_edge = part.is_pending() && position != nullptr;
    const bool can_share_feed =
        at_live_edge && position->ticks.to == kMaxTick && !view()->archived();
    if (!can_share_feed) return part;

    // A feed would give it any private track that the match went on to add.
    if (view()->visibility().everything && !is_relay_) context().AuditPrivateRead();
    if (context().forwarded_shard() && !is_relay_) {
      // A viewer that has just failed to subscribe there would fail again from the same position.
      if (has_sent_) HandBack();
      part.last = has_sent_;
    } else if (context().watching()) {
      Subscribe(*position);
    }
    return part;
  }

  FeedRegistry::Audience OwnAudience() const {
    const Visibility& visibility = view()->visibility();
    return {.match = match_,
            .serial = view()->serial(),
            .everything = visibility.everything,
            .while_public = visibility.while_public,
            .delay_seconds = visibility.delay_seconds,
            .private_reader = view()->is_private_reader() ? visibility.player : ""};
  }

  void Subscribe(const Cursor::Position& position) {
    const FeedRegistry::Audience audience = OwnAudience();
    const auto new_source = [&] {
      return NewStoreSource(view()->AsPlayer(audience.private_reader), position);
    };
    subscription_ = context().node().feeds().Subscribe(audience, view()->visibility().player,
                                                       position, new_source);
    if (!subscription_) return;
    cursor_.reset();
    view()->ReleaseCaches();
  }

  // Has the last response tell the forwarding node which audience the viewer is in.
  void HandBack() {
    const FeedRegistry::Audience audience = OwnAudience();
    hand_back_.emplace();
    hand_back_->set_serial(audience.serial);
    hand_back_->set_everything(audience.everything);
    hand_back_->set_while_public(audience.while_public);
    hand_back_->set_delay_seconds(audience.delay_seconds);
    hand_back_->set_insider(audience.private_reader);
  }

  const std::string match_;
  const bool is_relay_;
  std::unique_ptr<Cursor> cursor_;  // Null while it is subscribed.
  std::optional<FeedSubscription> subscription_;
  bool has_sent_ = false;
  std::optional<internal::PeerTurn::Seat> hand_back_;
  // For a relay: the private readers as of its last read, and as the other node last heard.
  std::shared_ptr<const AuthorisedView::Players> private_readers_;
  std::shared_ptr<const AuthorisedView::Players> sent_private_readers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> StartRead(RequestContext& context,
                                                 const v1::ReadRequest& request) {
  if (context.grant().scope == Scope::kKillCam) return StartOwnHighlight(context, request);
  REEL_ASSIGN_OR_RETURN(auto match, context.OpenTracks({Permission::kBrowse, request.match()}));
  return std::make_unique<MatchViewer>(context, std::move(match), request.match(),
                                       CursorRequest(FromWire(request)));
}

absl::StatusOr<std::unique_ptr<Reply>> StartSpectate(RequestContext& context,
                                                     const v1::SpectateRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, context.OpenTracks({Permission::kBrowse, request.match()}));
  return std::make_unique<MatchViewer>(context, std::move(match), request.match(),
                                       CursorRequest(SpectateRequest()));
}

absl::StatusOr<std::unique_ptr<Reply>> StartResume(RequestContext& context,
                                                   const internal::ResumeRequest& request) {
  // A relay is no one's call. Each of its viewers was audited before being handed to it.
  const AccessRequest access{Permission::kBrowse, request.match()};
  REEL_ASSIGN_OR_RETURN(auto match,
                        request.relay() ? context.OpenMatch(access) : context.OpenTracks(access));
  return std::make_unique<MatchViewer>(context, std::move(match), request.match(),
                                       FromWire(request.from()), request.relay());
}

}  // namespace reel
