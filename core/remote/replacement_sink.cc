#include "core/remote/replacement_sink.h"

#include <map>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "core/port/mutex.h"

namespace reel {
namespace {

// It gathers chunks until they are worth a request, and then sends that on the caller's thread.
class ReplacementSink final : public ChunkSink {
 public:
  ReplacementSink(v1::ReplaceRequest blank, SendReplaceRequest send)
      : blank_(std::move(blank)), send_(std::move(send)) {}

  void Claim(const MatchHeader& header, WriterId /*writer*/, Tick /*first_tick*/) override {
    header_ = header;
  }

  void Write(Chunk chunk) override {
    constexpr size_t kEnvelopeBytes = 64;
    unsent_bytes_ += kEnvelopeBytes + chunk.payload.size() + chunk.envelope.notes.size();
    unsent_[chunk.envelope.track].push_back(std::move(chunk));
    if (unsent_bytes_ >= kRequestBytes) SendChunks();
  }

  void Share(const SharedClip& clip, std::span<const Chunk> own) override {
    for (v1::Run& run : RunsOf(own)) {
      v1::ReplaceRequest request = blank_;
      v1::Record::ClipChunks& chunks = *request.add_clip_chunks();
      chunks.set_clip(filtered_clips_);
      *chunks.mutable_chunks() = std::move(run);
      Send(request);
    }
    v1::ReplaceRequest request = blank_;
    v1::Record::Share& share = *request.add_shares();
    *share.mutable_clip() = ToWire(clip);
    if (!own.empty()) share.set_own(filtered_clips_++);
    Send(request);
  }

  // The match keeps the last tick that it had.
  void End(std::optional<Tick> /*last_tick*/, const Tags& tags) override {
    SendChunks();
    for (const auto& [key, value] : tags) header_.tags[key] = value;
    v1::ReplaceRequest request = blank_;
    request.mutable_finish()->set_packed_header(PackHeader(header_));
    SetTags(header_.private_tags, *request.mutable_finish()->mutable_private_tags());
    Send(request);
  }

  absl::Status status() const override {
    const MutexLock lock(mutex_);
    return status_;
  }
  size_t pending_bytes() const override { return 0; }
  absl::Status Drain(size_t /*bytes*/, Duration /*timeout*/) override { return status(); }

 private:
  static constexpr size_t kRequestBytes = 1 << 20;

  void SendChunks() {
    v1::ReplaceRequest request = blank_;
    for (const auto& [track, chunks] : std::exchange(unsent_, {})) {
      for (v1::Run& run : RunsOf(chunks)) *request.add_runs() = std::move(run);
    }
    unsent_bytes_ = 0;
    if (!request.runs().empty()) Send(request);
  }

  void Send(const v1::ReplaceRequest& request) {
    if (!status().ok()) return;
    const absl::Status sent = send_(request);
    const MutexLock lock(mutex_);
    status_ = sent;
  }

  const v1::ReplaceRequest blank_;  // Names the match and the draft.
  const SendReplaceRequest send_;
  MatchHeader header_;
  std::map<TrackId, std::vector<Chunk>> unsent_;
  size_t unsent_bytes_ = 0;
  uint32_t filtered_clips_ = 0;

  mutable Mutex mutex_;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::unique_ptr<ChunkSink>> BeginReplacement(const std::string& match,
                                                            WriterId writer,
                                                            SendReplaceRequest send) {
  v1::ReplaceRequest blank;
  blank.set_match(match);
  blank.set_draft(writer);
  v1::ReplaceRequest begin = blank;
  begin.set_begin(true);
  REEL_RETURN_IF_ERROR(send(begin));
  return std::make_unique<ReplacementSink>(std::move(blank), std::move(send));
}

}  // namespace reel
