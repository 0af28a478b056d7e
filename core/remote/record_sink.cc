#include "core/remote/record_sink.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/model/run.h"
#include "core/model/wire.h"
#include "core/remote/backlog.h"

namespace reel {
namespace {

class RecordSink final : public ChunkSink {
 public:
  explicit RecordSink(std::shared_ptr<RecordChannel> channel)
      : channel_(std::move(channel)), backlog_(channel_) {}

  absl::Status Allow(const SinkLimits& limits) override {
    warn_ = limits.warn;
    backlog_.Allow(limits);
    return absl::OkStatus();
  }

  void Claim(const MatchHeader& header, WriterId writer, Tick first_tick) override {
    blank_.set_match(header.id);
    blank_.set_writer(writer);
    v1::Record record = blank_;
    record.mutable_claim()->set_packed_header(PackHeader(header));
    record.mutable_claim()->set_first_tick(first_tick);
    record.mutable_claim()->set_cuts_kill_cams(true);
    kill_cam_life_ = std::max<Tick>(1, header.TicksIn(kKillCamLifeSeconds));
    backlog_.Add(std::move(record));
  }

  void Write(Chunk chunk) override {
    v1::Record record = blank_;
    *record.mutable_chunks() = RunOf(chunk);
    backlog_.Add(std::move(record));
  }

  void Share(const SharedClip& clip, std::span<const Chunk> own) override {
    for (v1::Run& run : RunsOf(own)) {
      v1::Record record = blank_;
      record.mutable_clip_chunks()->set_clip(filtered_clips_);
      *record.mutable_clip_chunks()->mutable_chunks() = std::move(run);
      backlog_.Add(std::move(record));
    }
    v1::Record record = blank_;
    *record.mutable_share()->mutable_clip() = ToWire(clip);
    if (!own.empty()) record.mutable_share()->set_own(filtered_clips_++);
    backlog_.Add(std::move(record));
  }

  bool wants_kill_cams() const override {
    return kill_cams_->bytes < kMostKillCamBytes && backlog_.keeping_up();
  }

  // These pass the backlog by: one that comes late is of no use, so it is worth no room in a spool.
  void WriteKillCam(const KillCamPiece& piece) override {
    v1::Record record = blank_;
    v1::KillCamPiece& wire = *record.mutable_kill_cam();
    wire.set_death_tick(piece.death);
    wire.set_victim(piece.victim);
    wire.set_number(piece.number);
    *wire.mutable_ticks() = ToWire(piece.ticks);
    for (v1::Run& run : RunsOf(piece.chunks)) *wire.add_runs() = std::move(run);
    wire.set_last(piece.last);
    wire.set_keep_from_tick(std::max<Tick>(0, piece.death / kill_cam_life_ - 1) * kill_cam_life_);

    const SharedRecord shared = MakeSharedRecord(std::move(record));
    const size_t bytes = shared->GetCachedSize() + kRecordOverhead;
    kill_cams_->bytes += bytes;
    channel_->Send(shared, [sent = kill_cams_, bytes](const absl::Status& verdict) {
      sent->bytes -= bytes;
      if (absl::IsUnimplemented(verdict)) sent->unknown_to_service = true;
    });
  }

  void Heartbeat() override {
    if (pending_bytes() > 0) return;  // What is waiting will say as much.
    v1::Record record = blank_;
    record.mutable_heartbeat();
    backlog_.Add(std::move(record));
  }

  void Tend() override {
    backlog_.Tend();
    if (!kill_cams_->unknown_to_service || !warn_) return;
    std::exchange(warn_, nullptr)(Unimplemented(
        "this reeld is too old to take kill cams, and shows a dead player the whole world"));
  }

  void Close() override { backlog_.Close(); }

  void End(std::optional<Tick> last_tick, const Tags& tags) override {
    v1::Record record = blank_;
    v1::Record::End& end = *record.mutable_end();
    if (last_tick) end.set_last_tick(*last_tick);
    SetTags(tags, *end.mutable_tags());
    backlog_.Add(std::move(record));
  }

  absl::Status status() const override { return backlog_.status(); }
  size_t pending_bytes() const override { return backlog_.pending_bytes(); }
  size_t memory_bytes() const override { return backlog_.memory_bytes(); }
  absl::Status Drain(size_t bytes, Duration patience) override {
    return backlog_.Drain(bytes, patience);
  }
  absl::Status SavePending(const std::filesystem::path& path) override {
    return backlog_.Save(path);
  }

 private:
  // The service keeps a kill cam for at least this much of the match, and at most twice as much.
  static constexpr double kKillCamLifeSeconds = 1800;
  static constexpr size_t kMostKillCamBytes = 8 << 20;

  // Shared with the channel, which may settle records after the sink has gone.
  struct SentKillCams {
    std::atomic<size_t> bytes = 0;  // That are not yet settled.
    std::atomic<bool> unknown_to_service = false;
  };

  const std::shared_ptr<RecordChannel> channel_;
  const std::shared_ptr<SentKillCams> kill_cams_ = std::make_shared<SentKillCams>();
  Tick kill_cam_life_ = 1;
  std::function<void(const absl::Status&)> warn_;
  Backlog backlog_;
  v1::Record blank_;  // Names the match and the writer.
  uint32_t filtered_clips_ = 0;
};

}  // namespace

std::unique_ptr<ChunkSink> NewRecordSink(std::shared_ptr<RecordChannel> channel) {
  return std::make_unique<RecordSink>(std::move(channel));
}

}  // namespace reel
