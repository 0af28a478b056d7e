#include "services/node/shard.h"

#include "core/base/repeat.h"
#include "core/base/status.h"
#include "services/cluster/log_follower.h"
#include "storage/db/directory.h"

namespace reel {

Shard::Shard(uint32_t number, const Setting& setting) : number_(number), setting_(setting) {}

absl::StatusOr<std::unique_ptr<Shard>> Shard::Open(const std::filesystem::path& directory,
                                                   uint32_t number, const Setting& setting) {
  const auto& [options, metrics, notifier, archive, cluster] = setting;
  std::unique_ptr<Shard> shard(new Shard(number, setting));
  const std::optional<size_t> rank = options.config.cluster.RankFor(number);
  if (rank) {
    shard->writer_.emplace(cluster != nullptr ? ShardDirectory(directory, number) : directory,
                           archive, options, metrics, notifier, shard->delay_clock_);
    REEL_RETURN_IF_ERROR(shard->writer_->Open());
    if (cluster == nullptr)
      shard->delay_clock_.NoteRestart(shard->writer_->store()->totals().last_received_ms());
  }
  if (cluster != nullptr) shard->appender_ = std::make_unique<LogAppender>(*cluster, number);
  GroupCommitter& committer = cluster != nullptr
                                  ? shard->committer_.emplace(*shard->appender_, options, metrics)
                                  : shard->committer_.emplace(*shard->writer_, options, metrics);
  if (rank && cluster != nullptr) {
    shard->follower_ = std::make_unique<LogFollower>(
        *cluster, number, LogFollower::Parts{*shard->writer_, *shard->appender_, committer});
    REEL_RETURN_IF_ERROR(shard->follower_->TakePlace());
  }
  if (rank) shard->retention_.emplace(*shard->writer_, committer, options, metrics);
  if (rank && archive != nullptr)
    shard->archiver_.emplace(
        *archive, *shard->writer_, committer, options, metrics, *rank,
        cluster == nullptr || options.config.cluster.holders[number].size() == 1);
  if (cluster == nullptr) committer.Step();
  if (options.threads) shard->Start();
  return shard;
}

void Shard::Start() {
  constexpr Duration kNap(500);
  const auto may_act = [this] { return standing() == Standing::kCurrent; };
  committing_ = std::thread(&Shard::Commit, this);
  // So that the first read finds what the bucket has. If it fails, the archivist tries again.
  if (archiver_ && follower_ == nullptr) archiver_->CatchUp().IgnoreError();
  if (follower_ != nullptr) following_ = Repeat([this] { return follower_->Step(); });
  if (retention_)
    cleaning_ = Repeat([=, this] {
      const bool busy = may_act() && retention_->Expire();
      retention_->Reclaim();
      return busy ? Duration(2) : kNap;
    });
  if (archiver_ && setting_.options.archives)
    archiving_ = Repeat([=, this] { return may_act() ? archiver_->Step() : kNap; });
}

Shard::~Shard() { Close(); }

void Shard::Close() {
  if (!committer_ || std::exchange(closed_, true)) return;
  cleaning_.request_stop();
  archiving_.request_stop();
  committer_->Stop();
  if (appender_ != nullptr) appender_->Stop();
  committing_.joinable() ? committing_.join() : Commit();
  following_ = {};
  if (!writer_) return;
  if (setting_.options.reclaim_on_close) {
    cleaning_ = {};
    if (writer_->store()->Tidy().ok()) writer_->store()->Reclaim().IgnoreError();
  }
  writer_->store()->Close();  // It interrupts retention and archiving.
  cleaning_ = {};
  archiving_ = {};
}

void Shard::Step() {
  if (!retention_->Expire()) retention_->Reclaim();
  committer_->Step();
}

void Shard::Commit() {
  while (committer_->Wait(Duration(50))) committer_->Step();
}

Shard::Standing Shard::standing() const {
  if (appender_ == nullptr) return Standing::kCurrent;
  if (follower_ == nullptr || !follower_->fault().ok() || !appender_->keeping_up())
    return Standing::kUnfit;
  return appender_->current() ? Standing::kCurrent : Standing::kUnsure;
}

bool Shard::log_is_taking() const { return appender_ == nullptr || !appender_->failing(); }

absl::Status Shard::health() const {
  if (appender_ == nullptr) return writer_->health();
  REEL_RETURN_IF_ERROR(appender_->failure());
  if (follower_ == nullptr) return absl::OkStatus();
  REEL_RETURN_IF_ERROR(follower_->fault());
  REEL_RETURN_IF_ERROR(writer_->health());
  return appender_->keeping_up() ? absl::OkStatus()
                                 : Unavailable("it is catching up with shard {}", number_);
}

}  // namespace reel
