// Fan-out. Viewers at the live edge who may see the same bytes share a feed, which reads and
// serialises each chunk once. A feed keeps a few seconds. A viewer that falls further behind goes
// back to reading the store.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/port/mutex.h"
#include "core/query/cursor.h"
#include "services/access/authorised_view.h"

namespace reel {

using SharedMessage = std::shared_ptr<const std::string>;

// Safe to use from any thread. It has no thread of its own: the first viewer to want an update
// reads it from the source.
class Feed {
 public:
  // The messages from one position at which a cursor could resume to the next.
  struct Update {
    uint64_t number = 0;
    std::vector<SharedMessage> messages;
    Cursor::Position after;
    // The players who see private tracks, as of this update.
    std::shared_ptr<const AuthorisedView::Players> private_readers;
  };
  using UpdatePtr = std::shared_ptr<const Update>;

  // Where updates come from: the store, or another node that has it.
  class Source {
   public:
    virtual ~Source() = default;
    // Fills in all but the number. Gives kDone if the match is over or cannot be read, and each
    // viewer then finds out which for itself.
    virtual Cursor::Progress Next(Update& update) = 0;
  };

  Feed(std::unique_ptr<Source> source, const Cursor::Position& start);

  // The update after `last`. Gives null if there is none yet, and nullopt if this feed will never
  // give it, because it has been dropped or the feed has closed. Once the source has had nothing
  // more, it is not asked again in the same `epoch`, which must therefore change whenever what
  // these viewers may see does.
  std::optional<UpdatePtr> After(const Update& last, uint64_t epoch);

  // The update that ends on this tick. Gives null if none does so far, and nullopt if the feed is
  // too far behind or has closed.
  std::optional<UpdatePtr> EndingOn(Tick tick);

 private:
  // Gives whether the source had another update.
  bool ReadUpdate() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Mutex mutex_;
  const std::unique_ptr<Source> source_ ABSL_PT_GUARDED_BY(mutex_);
  std::deque<UpdatePtr> updates_ ABSL_GUARDED_BY(mutex_);  // Never empty.
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  // The last epoch in which the source had nothing more.
  std::optional<uint64_t> exhausted_epoch_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

std::unique_ptr<Feed::Source> NewStoreSource(std::shared_ptr<AuthorisedView> view,
                                             const Cursor::Position& start);

// One viewer's position in a feed. For one thread at a time.
class FeedSubscription {
 public:
  // The viewer has been sent all of `update`. `public_player` is the viewer's player if the feed
  // has only public tracks, and is otherwise empty. That player must leave on gaining a private
  // track.
  FeedSubscription(std::shared_ptr<Feed> feed, Feed::UpdatePtr update, std::string public_player)
      : feed_(std::move(feed)),
        update_(std::move(update)),
        sent_(update_->messages.size()),
        public_player_(std::move(public_player)) {}

  // Gives null if there is no message for now, and nullopt if the viewer must leave the feed.
  std::optional<SharedMessage> Next(uint64_t epoch);

  // Null part way through an update.
  const Cursor::Position* position() const {
    return sent_ == update_->messages.size() ? &update_->after : nullptr;
  }
  const std::shared_ptr<const AuthorisedView::Players>& private_readers() const {
    return update_->private_readers;
  }

 private:
  std::shared_ptr<Feed> feed_;
  Feed::UpdatePtr update_;
  size_t sent_;  // How many of the update's messages.
  std::string public_player_;
};

// Finds the feed for a viewer, or starts one. Safe to use from any thread.
class FeedRegistry {
 public:
  // All that decides what a viewer is sent.
  struct Audience {
    std::string match;
    uint64_t serial = 0;
    bool everything = false;
    bool while_public = false;
    int64_t delay_seconds = 0;
    std::string private_reader;  // The viewer's player, or empty if it sees no private track.

    auto operator<=>(const Audience&) const = default;
  };

  // For a viewer that has been sent all there is. `new_source` is called if a feed must be started.
  // Gives nothing if no update ends at the viewer's position. It should then try again later.
  std::optional<FeedSubscription> Subscribe(
      const Audience& audience, const std::string& player, const Cursor::Position& position,
      const std::function<std::unique_ptr<Feed::Source>()>& new_source);

 private:
  Mutex mutex_;
  std::map<Audience, std::weak_ptr<Feed>> feeds_ ABSL_GUARDED_BY(mutex_);
  // Feeds that have no viewers are erased when the map reaches this size.
  size_t sweep_at_size_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace reel
