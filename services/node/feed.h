// Fan-out. Viewers at the live edge who may see the same bytes share a feed, which reads and
// serialises each chunk once. It keeps a few seconds; one who needs more goes back to the store.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/query/cursor.h"
#include "services/access/authorised_view.h"

namespace reel {

using SharedMessage = std::shared_ptr<const std::string>;

// Safe to use from any thread. It has no thread of its own: the first viewer to want an issue makes
// it.
class Feed {
 public:
  // Messages that go together.
  struct Update {
    uint64_t number = 0;
    std::vector<SharedMessage> messages;
    Cursor::Position after;
    std::shared_ptr<const AuthorisedView::Players> insiders;
  };
  using UpdatePtr = std::shared_ptr<const Update>;

  // Where issues come from: the store, or a node that has it.
  class Source {
   public:
    virtual ~Source() = default;
    // Fills in all but the number. It is done if the match is over or cannot be read, and each
    // viewer then learns which for itself.
    virtual Cursor::Progress Next(Update& update) = 0;
  };

  Feed(std::unique_ptr<Source> source, const Cursor::Position& start);

  // Gives null if there is none yet, and nothing if this feed will never give it: it has been
  // forgotten, or the feed has closed. The source is asked once for each `epoch`, which must change
  // whenever what these viewers may see does.
  std::optional<UpdatePtr> After(const Update& last, uint64_t epoch);

  // The issue that ends on this tick: null if none does so far, and nothing if the feed is too far
  // behind.
  std::optional<UpdatePtr> EndingOn(Tick tick);

 private:
  bool Publish();

  std::mutex mutex_;
  const std::unique_ptr<Source> source_;
  std::deque<UpdatePtr> updates_;  // Never empty.
  size_t bytes_ = 0;
  std::optional<uint64_t> exhausted_;  // The epoch in which there was last nothing more.

  bool closed_ = false;
};

std::unique_ptr<Feed::Source> NewStoreSource(std::shared_ptr<AuthorisedView> view,
                                             const Cursor::Position& start);

// One viewer's place at a feed.
class FeedSubscription {
 public:
  // `stranger` names a viewer who must leave on becoming an insider.
  FeedSubscription(std::shared_ptr<Feed> feed, Feed::UpdatePtr update, std::string stranger)
      : feed_(std::move(feed)),
        update_(std::move(update)),
        sent_(update_->messages.size()),
        stranger_(std::move(stranger)) {}

  // Gives null if there is no message for now, and nothing if the viewer must go on alone.
  std::optional<SharedMessage> Next(uint64_t epoch);

  // Null between messages that go together.
  const Cursor::Position* position() const {
    return sent_ == update_->messages.size() ? &update_->after : nullptr;
  }
  const std::shared_ptr<const AuthorisedView::Players>& insiders() const {
    return update_->insiders;
  }

 private:
  std::shared_ptr<Feed> feed_;
  Feed::UpdatePtr update_;
  size_t sent_;
  std::string stranger_;
};

// Safe to use from any thread.
class FeedRegistry {
 public:
  // All that decides what a viewer is sent.
  struct Audience {
    std::string match;
    uint64_t serial = 0;
    bool everything = false;
    bool while_public = false;
    int64_t delay_seconds = 0;
    std::string insider;  // Empty for all who see only what a stranger does.

    auto operator<=>(const Audience&) const = default;
  };

  // For a viewer who has had all there is. `source` is called if a feed must be started. Gives
  // nothing if the viewer is between two issues, and should try again later.
  std::optional<FeedSubscription> Join(
      const Audience& audience, const std::string& player, const Cursor::Position& position,
      const std::function<std::unique_ptr<Feed::Source>()>& source);

 private:
  std::mutex mutex_;
  std::map<Audience, std::weak_ptr<Feed>> feeds_;
  size_t sweep_at_ = 0;
};

}  // namespace reel
