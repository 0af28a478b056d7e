#include "core/remote/record_sink.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/base/status.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "core/remote/spooler.h"

namespace reel {
namespace {

class RecordSink final : public ChunkSink {
 public:
  explicit RecordSink(std::shared_ptr<RecordChannel> channel)
      : kill_cams_(channel), spooler_(std::move(channel)) {}

  absl::Status Allow(const SinkLimits& limits) override {
    warn_ = limits.warn;
    spooler_.SetLimits(limits);
    return absl::OkStatus();
  }

  void Claim(const MatchHeader& header, WriterId writer, Tick first_tick) override {
    blank_.set_match(header.id);
    blank_.set_writer(writer);
    v1::Record record = blank_;
    record.mutable_claim()->set_packed_header(PackHeader(header));
    record.mutable_claim()->set_first_tick(first_tick);
    record.mutable_claim()->set_cuts_kill_cams(true);
    SetTags(header.private_tags, *record.mutable_claim()->mutable_private_tags());
    kill_cam_life_ = std::max<Tick>(1, header.TicksIn(kKillCamLifeSeconds));
    spooler_.Add(std::move(record));
  }

  void Write(Chunk chunk) override {
    v1::Record record = blank_;
    *record.mutable_chunks() = RunOf(chunk);
    spooler_.Add(std::move(record));
  }

  void Share(const SharedClip& clip, std::span<const Chunk> own) override {
    for (v1::Run& run : RunsOf(own)) {
      v1::Record record = blank_;
      record.mutable_clip_chunks()->set_clip(filtered_clips_);
      *record.mutable_clip_chunks()->mutable_chunks() = std::move(run);
      spooler_.Add(std::move(record));
    }
    v1::Record record = blank_;
    *record.mutable_share()->mutable_clip() = ToWire(clip);
    if (!own.empty()) record.mutable_share()->set_own(filtered_clips_++);
    spooler_.Add(std::move(record));
  }

  bool wants_kill_cams() const override {
    return kill_cams_.bytes() < kMaxKillCamBytes && spooler_.keeping_up();
  }

  // These are never spooled, since one that comes late is of no use.
  void WriteKillCam(const KillCamPiece& piece) override {
    v1::Record record = blank_;
    v1::KillCamPiece& wire = *record.mutable_kill_cam();
    wire = ToWire(piece);
    wire.set_keep_from_tick(std::max<Tick>(0, piece.death / kill_cam_life_ - 1) * kill_cam_life_);

    kill_cams_.Push(MakeSharedRecord(std::move(record)));
  }

  void Heartbeat() override {
    if (pending_bytes() > 0) return;  // What is waiting will say as much.
    v1::Record record = blank_;
    record.mutable_heartbeat();
    spooler_.Add(std::move(record));
  }

  void Tend() override {
    spooler_.Maintain();
    if (warn_ && absl::IsUnimplemented(kill_cams_.TakeRefusals().first)) {
      warn_(Unimplemented(
          "this reeld is too old to take kill cams, and shows a dead player the whole world"));
      warn_ = nullptr;  // Once is enough.
    }
  }

  void Close() override { spooler_.Close(); }

  void End(std::optional<Tick> last_tick, const Tags& tags) override {
    v1::Record record = blank_;
    v1::Record::End& end = *record.mutable_end();
    if (last_tick) end.set_last_tick(*last_tick);
    SetTags(tags, *end.mutable_tags());
    spooler_.Add(std::move(record));
  }

  absl::Status status() const override { return spooler_.status(); }
  size_t pending_bytes() const override { return spooler_.pending_bytes(); }
  size_t memory_bytes() const override { return spooler_.memory_bytes(); }
  absl::Status Drain(size_t bytes, Duration timeout) override {
    return spooler_.Drain(bytes, timeout);
  }
  absl::Status SavePending(const std::filesystem::path& path) override {
    return spooler_.SavePending(path);
  }

 private:
  // The service keeps a kill cam for at least this much of the match, and at most twice as much.
  static constexpr double kKillCamLifeSeconds = 1800;
  static constexpr size_t kMaxKillCamBytes = 8 << 20;

  SendQueue kill_cams_;
  Tick kill_cam_life_ = 1;
  std::function<void(const absl::Status&)> warn_;
  Spooler spooler_;
  v1::Record blank_;  // Names the match and the writer.
  uint32_t filtered_clips_ = 0;
};

}  // namespace

std::unique_ptr<ChunkSink> NewRecordSink(std::shared_ptr<RecordChannel> channel) {
  return std::make_unique<RecordSink>(std::move(channel));
}

}  // namespace reel
