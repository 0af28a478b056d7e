#include "services/node/feed.h"

#include <algorithm>
#include <utility>

namespace reel {
namespace {

constexpr size_t kIssuesKept = 32;
constexpr size_t kBytesKept = 4 << 20;
// A feed that needs more to reach the live edge has only viewers who have stalled.
constexpr int kIssuesToCatchUp = 3;

size_t BytesIn(const Feed::Update& update) {
  size_t bytes = 0;
  for (const SharedMessage& message : update.messages) bytes += message->size();
  return bytes;
}

bool IsInsider(const Feed::Update& update, const std::string& player) {
  return update.insiders != nullptr && update.insiders->contains(player);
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
    update.insiders = view_->Insiders().value_or(nullptr);
    return update.insiders != nullptr ? Cursor::Progress::kResponse : Cursor::Progress::kDone;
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
  const std::lock_guard lock(mutex_);
  if (last.number == updates_.back()->number && (exhausted_ == epoch || !Publish())) {
    exhausted_ = epoch;
    return closed_ ? std::nullopt : std::optional<UpdatePtr>(nullptr);
  }
  if (last.number + 1 < updates_.front()->number) return std::nullopt;
  return updates_[last.number + 1 - updates_.front()->number];
}

std::optional<Feed::UpdatePtr> Feed::EndingOn(Tick tick) {
  const std::lock_guard lock(mutex_);
  for (int tries = 0; updates_.back()->after.through < tick; ++tries) {
    if (tries == kIssuesToCatchUp) return std::nullopt;
    if (!Publish()) break;
  }
  if (closed_) return std::nullopt;
  const auto found = std::ranges::find(
      updates_, tick, [](const UpdatePtr& update) { return update->after.through; });
  return found != updates_.end() ? *found : nullptr;
}

bool Feed::Publish() {
  if (closed_) return false;
  Update update{.number = updates_.back()->number + 1};
  const Cursor::Progress progress = source_->Next(update);
  closed_ = progress == Cursor::Progress::kDone;
  if (progress != Cursor::Progress::kResponse) return false;
  bytes_ += BytesIn(update);
  updates_.push_back(std::make_shared<Update>(std::move(update)));
  for (; updates_.size() > kIssuesKept || (bytes_ > kBytesKept && updates_.size() > 1);
       updates_.pop_front())
    bytes_ -= BytesIn(*updates_.front());
  return true;
}

std::optional<SharedMessage> FeedSubscription::Next(uint64_t epoch) {
  if (sent_ == update_->messages.size()) {
    const std::optional<Feed::UpdatePtr> next = feed_->After(*update_, epoch);
    if (!next) return std::nullopt;
    if (*next == nullptr) return nullptr;
    if ((*next)->insiders != update_->insiders && IsInsider(**next, stranger_)) return std::nullopt;
    update_ = *next;
    sent_ = 0;
  }
  return update_->messages[sent_++];
}

std::optional<FeedSubscription> FeedRegistry::Join(
    const Audience& audience, const std::string& player, const Cursor::Position& position,
    const std::function<std::unique_ptr<Feed::Source>()>& source) {
  const std::lock_guard lock(mutex_);
  if (feeds_.size() >= sweep_at_) {
    std::erase_if(feeds_, [](const auto& entry) { return entry.second.expired(); });
    sweep_at_ = 2 * feeds_.size() + 1;
  }
  std::shared_ptr<Feed> feed = feeds_[audience].lock();
  std::optional<Feed::UpdatePtr> update;
  if (feed != nullptr) update = feed->EndingOn(position.through);
  if (!update) {
    feeds_[audience] = feed = std::make_shared<Feed>(source(), position);
    update = feed->EndingOn(position.through);
  }
  // The insiders only ever grow, so one who is not among them now never was.
  const std::string stranger = audience.insider.empty() ? player : "";
  if (update.value_or(nullptr) == nullptr || IsInsider(**update, stranger)) return std::nullopt;
  return FeedSubscription(std::move(feed), *std::move(update), stranger);
}

}  // namespace reel
