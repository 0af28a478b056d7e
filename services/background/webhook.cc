#include "services/background/webhook.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "storage/match/changes.h"
#include "storage/match/store_records.h"

namespace reel {
namespace {

constexpr Duration kWebhookPause(100);
// The pause doubles after each failure, up to half a minute or so.
constexpr int kMaxWebhookDoublings = 8;
// The position is saved after so many, so a crash sends no more than these again.
constexpr size_t kChangesPerStep = 100;
// How long a holder leaves the changes to each of the holders that rank before it.
constexpr std::chrono::seconds kTurnPerRank(5);

}  // namespace

Webhook::Webhook(const WebhookSender& sender, Place place, const StoreWriter& writer,
                 GroupCommitter& committer, const NodeOptions& options, Metrics& metrics)
    : sender_(sender),
      place_(place),
      writer_(writer),
      committer_(committer),
      options_(options),
      deliveries_(metrics.webhook_deliveries.Add({{"webhook", sender.name()}})),
      failed_attempts_(metrics.webhook_failures.Add({{"webhook", sender.name()}})),
      lag_(metrics.webhook_lag.Add({{"webhook", sender.name()}})),
      last_change_at_start_(writer.store()->totals().last_change()) {}

Duration Webhook::Step() {
  const absl::StatusOr<std::vector<internal::StoredChange>> changes = ReadUndelivered();
  if (!changes.ok()) return BackOff(changes.status());
  if (changes->empty()) {
    lag_.Set(0);
    unattended_since_.reset();
    return kWebhookPause;
  }
  lag_.Set(std::max<int64_t>(0, options_.wall_ms() - changes->front().change().time_ms()) / 1000);
  if (!IsThisHoldersTurn()) return kWebhookPause;

  const uint64_t before = delivered_.value_or(0);
  const absl::Status status = Deliver(*changes);
  if (delivered_ != before) SavePosition();
  if (interrupt_.stop_requested()) return kWebhookPause;
  return status.ok() ? Duration(0) : BackOff(status);
}

absl::StatusOr<std::vector<internal::StoredChange>> Webhook::ReadUndelivered() {
  const std::shared_ptr<const Store> store = writer_.store();
  REEL_ASSIGN_OR_RETURN(const std::optional<uint64_t> saved,
                        DeliveredThrough(store->database(), sender_.name()));
  if (saved > delivered_) {
    delivered_ = saved;
    unattended_since_.reset();
  }
  const uint64_t position = delivered_.value_or(last_change_at_start_);
  delivered_ = position;
  if (saved != delivered_) SavePosition();
  return ReadChanges(store->database(), position, kChangesPerStep);
}

bool Webhook::IsThisHoldersTurn() {
  if (!unattended_since_) unattended_since_ = Clock::now();
  return Clock::now() >= *unattended_since_ + place_.rank * kTurnPerRank;
}

absl::Status Webhook::Deliver(std::span<const internal::StoredChange> changes) {
  for (const internal::StoredChange& stored : changes) {
    const std::string id = fmt::format("msg_{}_{}", place_.shard, stored.number());
    REEL_RETURN_IF_ERROR(
        sender_.Send(id, stored.change(), options_.wall_ms(), interrupt_.get_token()));
    delivered_ = stored.number();
    deliveries_.Increment();
    if (std::exchange(failures_, 0) > 0) {
      options_.log(
          {LogEntry::kInfo, "a webhook is delivered again", {{"webhook", sender_.name()}}});
    }
  }
  return absl::OkStatus();
}

// It does not wait. If the record is lost, or another is on its way, a later step saves it.
void Webhook::SavePosition() {
  if (saving_.exchange(true)) return;
  Submission submission{.on_settled = [this](const auto& /*verdicts*/) { saving_ = false; }};
  internal::Record::Delivered& delivered = *submission.request.add_records()->mutable_delivered();
  delivered.set_webhook(sender_.name());
  delivered.set_through(delivered_.value_or(0));
  committer_.Submit(std::move(submission));
}

Duration Webhook::BackOff(const absl::Status& failure) {
  failed_attempts_.Increment();
  if (failures_ == 0) {
    options_.log({LogEntry::kError,
                  "a webhook cannot be delivered",
                  {{"webhook", sender_.name()}, {"cause", Message(failure)}}});
  }
  failures_ = std::min(failures_ + 1, kMaxWebhookDoublings);
  return kWebhookPause * (1 << failures_);
}

}  // namespace reel
