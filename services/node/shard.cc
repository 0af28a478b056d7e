#include "services/node/shard.h"

#include "core/base/repeat.h"
#include "core/base/status.h"
#include "services/cluster/log_follower.h"
#include "storage/db/directory.h"

namespace reel {

Shard::Shard(uint32_t number, const Environment& environment)
    : number_(number), environment_(environment) {}

absl::StatusOr<std::unique_ptr<Shard>> Shard::Open(const std::filesystem::path& directory,
                                                   uint32_t number,
                                                   const Environment& environment) {
  std::unique_ptr<Shard> shard(new Shard(number, environment));
  const NodeOptions& options = environment.options;
  const std::optional<size_t> rank = options.config.cluster.RankFor(number);
  if (rank) REEL_RETURN_IF_ERROR(shard->OpenWriter(directory));

  if (environment.cluster != nullptr) {
    shard->appender_ = std::make_unique<LogAppender>(*environment.cluster, number);
    shard->committer_.emplace(*shard->appender_, options, environment.metrics);
  } else {
    shard->committer_.emplace(*shard->writer_, options, environment.metrics);
  }
  if (rank) REEL_RETURN_IF_ERROR(shard->AddHolderParts(*rank));

  if (environment.cluster == nullptr) shard->committer_->Step();
  if (options.threads) shard->StartThreads();
  return shard;
}

absl::Status Shard::OpenWriter(const std::filesystem::path& directory) {
  const auto& [options, metrics, notifier, archive, cluster, erasures, senders] = environment_;
  writer_.emplace(cluster != nullptr ? ShardDirectory(directory, number_) : directory, erasures,
                  archive, options, metrics, notifier, delay_clock_);
  REEL_RETURN_IF_ERROR(writer_->Open());
  if (cluster == nullptr) delay_clock_.NoteRestart(writer_->store()->totals().last_received_ms());
  return absl::OkStatus();
}

absl::Status Shard::AddHolderParts(size_t rank) {
  const auto& [options, metrics, notifier, archive, cluster, erasures, senders] = environment_;
  if (cluster != nullptr) {
    follower_ = std::make_unique<LogFollower>(*cluster, number_, *writer_, *appender_, *committer_);
    REEL_RETURN_IF_ERROR(follower_->LoadPosition());
  }
  retention_.emplace(*writer_, *committer_, options, metrics);
  if (archive != nullptr) {
    const bool is_only_holder =
        cluster == nullptr || options.config.cluster.holders[number_].size() == 1;
    archiver_.emplace(*archive, *writer_, *committer_, options, metrics, number_, rank,
                      is_only_holder);
  }
  for (const WebhookSender& sender : senders) {
    webhooks_.emplace_back(sender, Webhook::Place{number_, rank}, *writer_, *committer_, options,
                           metrics);
  }
  return absl::OkStatus();
}

void Shard::StartThreads() {
  constexpr Duration kIdlePause(500);
  constexpr Duration kBusyPause(2);
  committing_ = std::thread(&Shard::CommitUntilStopped, this);
  // This lets the first read find what the bucket has. If it fails, the archiver tries again.
  if (archiver_ && follower_ == nullptr) archiver_->CatchUp().IgnoreError();
  if (follower_ != nullptr) following_ = Repeat([this] { return follower_->Step(); });
  // This has a thread of its own, since the journal must not grow for as long as a compaction
  // takes.
  if (writer_) {
    tidying_ = Repeat([=, this] {
      writer_->DeleteOldFiles();
      return kIdlePause;
    });
  }
  if (retention_) {
    expiring_ = Repeat([=, this] {
      bool has_more = false;
      if (freshness() == Freshness::kCurrent) has_more = retention_->ExpireOldest();
      retention_->Reclaim();
      return has_more ? kBusyPause : kIdlePause;
    });
  }
  if (archiver_ && environment_.options.archives) {
    archiving_ = Repeat([=, this] {
      if (freshness() != Freshness::kCurrent) return kIdlePause;
      return archiver_->Step();
    });
  }
  for (Webhook& webhook : webhooks_) {
    delivering_.push_back(Repeat([=, this, &webhook] {
      constexpr Duration kCatchingUpPause(100);
      return freshness() == Freshness::kCurrent ? webhook.Step() : kCatchingUpPause;
    }));
  }
}

Shard::~Shard() { Close(); }

void Shard::Close() {
  if (!committer_ || closed_) return;
  closed_ = true;
  // These end first, so that how far they have got is committed.
  for (Webhook& webhook : webhooks_) webhook.Interrupt();
  delivering_.clear();
  expiring_.request_stop();
  archiving_.request_stop();
  committer_->Stop();
  if (appender_ != nullptr) appender_->Stop();
  if (committing_.joinable()) {
    committing_.join();
  } else {
    CommitUntilStopped();
  }
  following_ = {};
  tidying_ = {};
  if (!writer_) return;
  if (environment_.options.reclaim_on_close) {
    expiring_ = {};
    if (writer_->store()->Checkpoint().ok()) writer_->store()->Reclaim().IgnoreError();
    writer_->DeleteOldFiles();
  }
  writer_->store()->Close();  // It interrupts retention and archiving.
  expiring_ = {};
  archiving_ = {};
}

void Shard::Step() {
  const bool has_more = retention_->ExpireOldest();
  if (!has_more) retention_->Reclaim();
  writer_->DeleteOldFiles();
  committer_->Step();
}

void Shard::CommitUntilStopped() {
  constexpr Duration kMaintenanceInterval(50);
  while (committer_->Wait(kMaintenanceInterval)) committer_->Step();
}

Shard::Freshness Shard::freshness() const {
  if (appender_ == nullptr) return Freshness::kCurrent;
  if (follower_ == nullptr || !follower_->fault().ok() || !appender_->keeping_up()) {
    return Freshness::kUnusable;
  }
  return appender_->is_current() ? Freshness::kCurrent : Freshness::kUnconfirmed;
}

bool Shard::log_accepts_records() const { return appender_ == nullptr || !appender_->failing(); }

absl::Status Shard::health() const {
  if (appender_ == nullptr) return writer_->health();
  REEL_RETURN_IF_ERROR(appender_->failure());
  if (follower_ == nullptr) return absl::OkStatus();
  REEL_RETURN_IF_ERROR(follower_->fault());
  REEL_RETURN_IF_ERROR(writer_->health());
  if (!appender_->keeping_up()) return Unavailable("it is catching up with shard {}", number_);
  return absl::OkStatus();
}

}  // namespace reel
