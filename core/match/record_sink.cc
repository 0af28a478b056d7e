#include "core/match/record_sink.h"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/match/run.h"
#include "core/match/status.h"
#include "core/match/wire.h"

namespace reel {
namespace {

// What a waiting record costs in memory beyond its own bytes, roughly.
constexpr size_t kRecordOverhead = 512;

class RecordSink final : public ChunkSink {
 public:
  explicit RecordSink(std::shared_ptr<RecordChannel> channel) : channel_(std::move(channel)) {}

  void Claim(const MatchHeader& header, WriterId writer, Tick first_tick) override {
    blank_.set_match(header.id);
    blank_.set_writer(writer);
    v1::Record record = blank_;
    record.mutable_claim()->set_packed_header(PackHeader(header));
    record.mutable_claim()->set_first_tick(first_tick);
    Send(std::move(record));
  }

  void Write(Chunk chunk) override {
    v1::Record record = blank_;
    *record.mutable_chunks() = RunOf(chunk);
    Send(std::move(record));
  }

  void Share(const SharedClip& clip, std::span<const Chunk> own) override {
    for (v1::Run& run : RunsOf(own)) {
      v1::Record record = blank_;
      record.mutable_clip_chunks()->set_clip(filtered_clips_);
      *record.mutable_clip_chunks()->mutable_chunks() = std::move(run);
      Send(std::move(record));
    }
    v1::Record record = blank_;
    *record.mutable_share()->mutable_clip() = ToWire(clip);
    if (!own.empty()) record.mutable_share()->set_own(filtered_clips_++);
    Send(std::move(record));
  }

  void Heartbeat() override {
    if (pending_bytes() > 0) return;  // What is waiting will say as much.
    v1::Record record = blank_;
    record.mutable_heartbeat();
    Send(std::move(record));
  }

  void End(std::optional<Tick> last_tick, const Tags& tags) override {
    v1::Record record = blank_;
    v1::Record::End& end = *record.mutable_end();
    if (last_tick) end.set_last_tick(*last_tick);
    SetTags(tags, *end.mutable_tags());
    Send(std::move(record));
  }

  absl::Status status() const override {
    const std::lock_guard lock(books_->mutex);
    return books_->status;
  }

  size_t pending_bytes() const override {
    const std::lock_guard lock(books_->mutex);
    return books_->sent - books_->settled;
  }

  absl::Status Drain(size_t bytes, Duration patience) override {
    Books& books = *books_;
    std::unique_lock lock(books.mutex);
    while (books.status.ok() && books.sent - books.settled > bytes) {
      const uint64_t before = books.settled;
      if (books.changed.wait_for(lock, patience, [&] { return books.settled != before; })) continue;
      lock.unlock();
      const absl::Status trouble = channel_->trouble();
      return DeadlineExceeded("nothing was acknowledged for {:g} s{}{}", patience.count() / 1000.0,
                              trouble.ok() ? "" : ": ", Message(trouble));
    }
    return books.status;
  }

 private:
  // Shared with the channel, which may settle records after the sink has gone.
  struct Books {
    std::mutex mutex;
    std::condition_variable changed;
    uint64_t sent = 0;
    uint64_t settled = 0;
    absl::Status status;
  };

  void Send(v1::Record record) {
    const size_t bytes = record.ByteSizeLong() + kRecordOverhead;
    {
      const std::lock_guard lock(books_->mutex);
      if (!books_->status.ok()) return;
      books_->sent += bytes;
    }
    channel_->Send(std::move(record), [books = books_, bytes](const absl::Status& status) {
      const std::lock_guard lock(books->mutex);
      books->settled += bytes;
      books->status.Update(status);
      books->changed.notify_all();
    });
  }

  std::shared_ptr<RecordChannel> channel_;
  std::shared_ptr<Books> books_ = std::make_shared<Books>();
  v1::Record blank_;  // Names the match and the writer.
  uint32_t filtered_clips_ = 0;
};

}  // namespace

std::unique_ptr<ChunkSink> NewRecordSink(std::shared_ptr<RecordChannel> channel) {
  return std::make_unique<RecordSink>(std::move(channel));
}

}  // namespace reel
