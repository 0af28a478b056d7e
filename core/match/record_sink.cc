#include "core/match/record_sink.h"

#include <utility>

#include "core/match/backlog.h"
#include "core/match/run.h"
#include "core/match/wire.h"

namespace reel {
namespace {

class RecordSink final : public ChunkSink {
 public:
  explicit RecordSink(std::shared_ptr<RecordChannel> channel) : backlog_(std::move(channel)) {}

  absl::Status Allow(const SinkLimits& limits) override { return backlog_.Allow(limits); }

  void Claim(const MatchHeader& header, WriterId writer, Tick first_tick) override {
    blank_.set_match(header.id);
    blank_.set_writer(writer);
    v1::Record record = blank_;
    record.mutable_claim()->set_packed_header(PackHeader(header));
    record.mutable_claim()->set_first_tick(first_tick);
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

  void Heartbeat() override {
    if (pending_bytes() > 0) return;  // What is waiting will say as much.
    v1::Record record = blank_;
    record.mutable_heartbeat();
    backlog_.Add(std::move(record));
  }

  void Tend() override { backlog_.Tend(); }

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
  Backlog backlog_;
  v1::Record blank_;  // Names the match and the writer.
  uint32_t filtered_clips_ = 0;
};

}  // namespace

std::unique_ptr<ChunkSink> NewRecordSink(std::shared_ptr<RecordChannel> channel) {
  return std::make_unique<RecordSink>(std::move(channel));
}

}  // namespace reel
