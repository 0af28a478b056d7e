// Delivers one shard's feed of changes to one receiver, in order and at least once.
//
// The feed is the queue, so a receiver that is down costs no memory. How far the receiver has got
// is a record in the store, which survives a restart, and which every holder of the shard sees.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>

#include "services/background/webhook_sender.h"
#include "services/ingest/group_committer.h"
#include "services/ingest/store_writer.h"

namespace reel {

// For one thread, which must do nothing else, since it waits for the receiver.
class Webhook {
 public:
  struct Place {
    uint32_t shard = 0;
    size_t rank = 0;  // This node's, among the shard's holders.
  };

  // All of these must outlive it, and it must outlive the committer's last step. Requires: no other
  // thread is writing to the store yet.
  Webhook(const WebhookSender& sender, Place place, const StoreWriter& writer,
          GroupCommitter& committer, const NodeOptions& options, Metrics& metrics);

  // Delivers some of the changes that are due. Gives the pause before the next step.
  Duration Step();
  // Makes Step return promptly. Any thread may call it.
  void Interrupt() { interrupt_.request_stop(); }

 private:
  using Clock = std::chrono::steady_clock;

  absl::StatusOr<std::vector<internal::StoredChange>> ReadUndelivered();
  bool IsThisHoldersTurn();
  absl::Status Deliver(std::span<const internal::StoredChange> changes);
  void SavePosition();
  Duration BackOff(const absl::Status& failure);

  const WebhookSender& sender_;
  const Place place_;
  const StoreWriter& writer_;
  GroupCommitter& committer_;
  const NodeOptions& options_;
  prometheus::Counter& deliveries_;
  prometheus::Counter& failed_attempts_;
  GaugeShare lag_;
  std::stop_source interrupt_;

  // A webhook that the store has not heard of starts after the changes that it has already.
  const uint64_t last_change_at_start_;
  std::optional<uint64_t> delivered_;  // The number of the last change that the receiver took.
  std::atomic<bool> saving_ = false;
  // Since when changes have been waiting, with no other holder delivering them.
  std::optional<Clock::time_point> unattended_since_;
  int failures_ = 0;  // In a row.
};

}  // namespace reel
