#include "services/node/feed.h"

#include <algorithm>
#include <utility>

namespace reel {
namespace {

constexpr size_t kMaxFeedUpdates = 32;
constexpr size_t kMaxFeedBytes = 4 << 20;
// A feed that needs more than this to reach the live edge has only viewers who have stalled.
constexpr int kMaxUpdatesToCatchUp = 3;

size_t BytesIn(const Feed::Update& update) {
  size_t bytes = 0;
  for (const SharedMessage& message : update.messages) bytes += message->size();
  return bytes;
}

bool IsPrivateReader(const Feed::Update& update, const std::string& player) {
  return update.private_readers != nullptr && update.private_readers->contains(player);
}

class StoreSource final : public Feed::Source {
 public:
  StoreSource(std::shared_ptr<AuthorisedView> view, const Cursor::Position& start)
      : view_(std::move(view)), cursor_(view_, start) {}

  Cursor::Progress Next(Feed::Update& update) override {
    // Feeds are read on threads that must not wait for a bucket.
    if (view_->archived()) return Cursor::Progress::kDone;
    do {
      v1::ReadResponse response;
      const Cursor::Progress progress = cursor_.Poll(response).value_or(Cursor::Progress::kDone);
      if (progress != Cursor::Progress::kResponse) return progress;
      update.messages.push_back(std::make_shared<std::string>(response.SerializeAsString()));
    } while (cursor_.position() == nullptr);
    update.after = *cursor_.position();
    update.private_readers = view_->PrivateReaders().value_or(nullptr);
    return update.private_readers != nullptr ? Cursor::Progress::kResponse
                                             : Cursor::Progress::kDone;
  }

 private:
  const std::shared_ptr<AuthorisedView> view_;
  Cursor cursor_;
};

}  // namespace

std::unique_ptr<Feed::Source> NewStoreSource(std::shared_ptr<AuthorisedView> view,
                                             const Cursor::Position& start) {
  return std::make_unique<StoreSource>(std::move(view), start);
}

Feed::Feed(std::unique_ptr<Source> source, const Cursor::Position& start)
    : source_(std::move(source)), updates_{std::make_shared<Update>(Update{.after = start})} {}

std::optional<Feed::UpdatePtr> Feed::After(const Update& last, uint64_t epoch) {
  const MutexLock lock(mutex_);
  if (last.number == updates_.back()->number) {
    bool has_more = false;
    if (exhausted_epoch_ != epoch) has_more = ReadUpdate();
    if (!has_more) {
      exhausted_epoch_ = epoch;
      if (closed_) return std::nullopt;
      return nullptr;
    }
  }
  const uint64_t wanted = last.number + 1;
  const uint64_t oldest = updates_.front()->number;
  if (wanted < oldest) return std::nullopt;
  return updates_[wanted - oldest];
}

std::optional<Feed::UpdatePtr> Feed::EndingOn(Tick tick) {
  const MutexLock lock(mutex_);
  for (int reads = 0; updates_.back()->after.through < tick; ++reads) {
    if (reads == kMaxUpdatesToCatchUp) return std::nullopt;
    if (!ReadUpdate()) break;
  }
  if (closed_) return std::nullopt;
  const auto found = std::ranges::find(
      updates_, tick, [](const UpdatePtr& update) { return update->after.through; });
  return found != updates_.end() ? *found : nullptr;
}

bool Feed::ReadUpdate() {
  if (closed_) return false;
  Update update{.number = updates_.back()->number + 1};
  const Cursor::Progress progress = source_->Next(update);
  closed_ = progress == Cursor::Progress::kDone;
  if (progress != Cursor::Progress::kResponse) return false;

  bytes_ += BytesIn(update);
  updates_.push_back(std::make_shared<Update>(std::move(update)));
  while (updates_.size() > kMaxFeedUpdates || (bytes_ > kMaxFeedBytes && updates_.size() > 1)) {
    bytes_ -= BytesIn(*updates_.front());
    updates_.pop_front();
  }
  return true;
}

std::optional<SharedMessage> FeedSubscription::Next(uint64_t epoch) {
  if (sent_ == update_->messages.size()) {
    const std::optional<Feed::UpdatePtr> next = feed_->After(*update_, epoch);
    if (!next) return std::nullopt;
    if (*next == nullptr) return nullptr;
    const bool readers_changed = (*next)->private_readers != update_->private_readers;
    if (readers_changed && IsPrivateReader(**next, public_player_)) return std::nullopt;
    update_ = *next;
    sent_ = 0;
  }
  return update_->messages[sent_++];
}

std::optional<FeedSubscription> FeedRegistry::Subscribe(
    const Audience& audience, const std::string& player, const Cursor::Position& position,
    const std::function<std::unique_ptr<Feed::Source>()>& new_source) {
  const MutexLock lock(mutex_);
  if (feeds_.size() >= sweep_at_size_) {
    std::erase_if(feeds_, [](const auto& entry) { return entry.second.expired(); });
    sweep_at_size_ = 2 * feeds_.size() + 1;
  }

  std::shared_ptr<Feed> feed = feeds_[audience].lock();
  std::optional<Feed::UpdatePtr> update;
  if (feed != nullptr) update = feed->EndingOn(position.through);
  if (!update) {
    feed = std::make_shared<Feed>(new_source(), position);
    feeds_[audience] = feed;
    update = feed->EndingOn(position.through);
  }
  if (!update || *update == nullptr) return std::nullopt;

  // The set of private readers only ever grows, so a player who is not in it now never was.
  const std::string public_player = audience.private_reader.empty() ? player : "";
  if (IsPrivateReader(**update, public_player)) return std::nullopt;
  return FeedSubscription(std::move(feed), *std::move(update), public_player);
}

}  // namespace reel
