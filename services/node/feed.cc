#include "services/node/feed.h"

#include <algorithm>
#include <utility>

namespace reel {
namespace {

constexpr size_t kIssuesKept = 32;
constexpr size_t kBytesKept = 4 << 20;
// A feed that needs more to reach the live edge has only viewers who have stalled.
constexpr int kIssuesToCatchUp = 3;

size_t BytesIn(const Feed::Issue& issue) {
  size_t bytes = 0;
  for (const SharedMessage& message : issue.messages) bytes += message->size();
  return bytes;
}

bool IsInsider(const Feed::Issue& issue, const std::string& player) {
  return issue.insiders != nullptr && issue.insiders->contains(player);
}

class StoreSource final : public Feed::Source {
 public:
  StoreSource(std::shared_ptr<GuardedView> view, const Cursor::Position& start)
      : view_(std::move(view)), cursor_(view_, start) {}

  Cursor::Progress Next(Feed::Issue& issue) override {
    // Feeds are read on threads that must not wait for a bucket.
    if (view_->archived()) return Cursor::Progress::kDone;
    do {
      v1::ReadResponse response;
      const Cursor::Progress progress = cursor_.Poll(response).value_or(Cursor::Progress::kDone);
      if (progress != Cursor::Progress::kResponse) return progress;
      issue.messages.push_back(std::make_shared<std::string>(response.SerializeAsString()));
    } while (cursor_.position() == nullptr);
    issue.after = *cursor_.position();
    issue.insiders = view_->Insiders().value_or(nullptr);
    return issue.insiders != nullptr ? Cursor::Progress::kResponse : Cursor::Progress::kDone;
  }

 private:
  const std::shared_ptr<GuardedView> view_;
  Cursor cursor_;
};

}  // namespace

std::unique_ptr<Feed::Source> NewStoreSource(std::shared_ptr<GuardedView> view,
                                             const Cursor::Position& start) {
  return std::make_unique<StoreSource>(std::move(view), start);
}

Feed::Feed(std::unique_ptr<Source> source, const Cursor::Position& start)
    : source_(std::move(source)), issues_{std::make_shared<Issue>(Issue{.after = start})} {}

std::optional<Feed::IssuePtr> Feed::After(const Issue& last, uint64_t epoch) {
  const std::lock_guard lock(mutex_);
  if (last.number == issues_.back()->number && (exhausted_ == epoch || !Publish())) {
    exhausted_ = epoch;
    return closed_ ? std::nullopt : std::optional<IssuePtr>(nullptr);
  }
  if (last.number + 1 < issues_.front()->number) return std::nullopt;
  return issues_[last.number + 1 - issues_.front()->number];
}

std::optional<Feed::IssuePtr> Feed::EndingOn(Tick tick) {
  const std::lock_guard lock(mutex_);
  for (int tries = 0; issues_.back()->after.through < tick; ++tries) {
    if (tries == kIssuesToCatchUp) return std::nullopt;
    if (!Publish()) break;
  }
  if (closed_) return std::nullopt;
  const auto found =
      std::ranges::find(issues_, tick, [](const IssuePtr& issue) { return issue->after.through; });
  return found != issues_.end() ? *found : nullptr;
}

bool Feed::Publish() {
  if (closed_) return false;
  Issue issue{.number = issues_.back()->number + 1};
  const Cursor::Progress progress = source_->Next(issue);
  closed_ = progress == Cursor::Progress::kDone;
  if (progress != Cursor::Progress::kResponse) return false;
  bytes_ += BytesIn(issue);
  issues_.push_back(std::make_shared<Issue>(std::move(issue)));
  for (; issues_.size() > kIssuesKept || (bytes_ > kBytesKept && issues_.size() > 1);
       issues_.pop_front())
    bytes_ -= BytesIn(*issues_.front());
  return true;
}

std::optional<SharedMessage> Seat::Next(uint64_t epoch) {
  if (sent_ == issue_->messages.size()) {
    const std::optional<Feed::IssuePtr> next = feed_->After(*issue_, epoch);
    if (!next) return std::nullopt;
    if (*next == nullptr) return nullptr;
    if ((*next)->insiders != issue_->insiders && IsInsider(**next, stranger_)) return std::nullopt;
    issue_ = *next;
    sent_ = 0;
  }
  return issue_->messages[sent_++];
}

std::optional<Seat> Feeds::Join(const Audience& audience, const std::string& player,
                                const Cursor::Position& position,
                                const std::function<std::unique_ptr<Feed::Source>()>& source) {
  const std::lock_guard lock(mutex_);
  if (feeds_.size() >= sweep_at_) {
    std::erase_if(feeds_, [](const auto& entry) { return entry.second.expired(); });
    sweep_at_ = 2 * feeds_.size() + 1;
  }
  std::shared_ptr<Feed> feed = feeds_[audience].lock();
  std::optional<Feed::IssuePtr> issue;
  if (feed != nullptr) issue = feed->EndingOn(position.through);
  if (!issue) {
    feeds_[audience] = feed = std::make_shared<Feed>(source(), position);
    issue = feed->EndingOn(position.through);
  }
  // The insiders only ever grow, so one who is not among them now never was.
  const std::string stranger = audience.insider.empty() ? player : "";
  if (issue.value_or(nullptr) == nullptr || IsInsider(**issue, stranger)) return std::nullopt;
  return Seat(std::move(feed), *std::move(issue), stranger);
}

}  // namespace reel
