#include "tests/support/matches.h"

#include <random>

#include "cli/files/copy_steps.h"
#include "cli/files/files.h"
#include "core/codec/clip_reader.h"
#include "core/codec/merger.h"
#include "core/file/file_sink.h"
#include "tests/support/checks.h"

namespace reel::test {
namespace {

class TapeSink final : public ChunkSink {
 public:
  explicit TapeSink(Tape& tape) : tape_(tape) {}

  void Claim(const MatchHeader& /*header*/, WriterId /*writer*/, Tick /*first_tick*/) override {
    if (tape_.start_signal.valid()) tape_.start_signal.wait();
  }
  void Write(Chunk chunk) override { tape_.chunks.push_back(std::move(chunk)); }
  void End(std::optional<Tick> /*last_tick*/, const Tags& /*tags*/) override {}
  absl::Status status() const override { return absl::OkStatus(); }
  size_t pending_bytes() const override { return tape_.pending_bytes; }
  absl::Status Drain(size_t /*bytes*/, Duration /*timeout*/) override { return absl::OkStatus(); }

 private:
  Tape& tape_;
};

}  // namespace

void Duel::Play(Recorder& recorder, TickRange ticks, const std::vector<Event>& events) const {
  for (Tick tick = ticks.from; tick <= ticks.to; ++tick) {
    for (const EntityId id : {kAnn, kBo}) {
      recorder.Set(id, player, id == kAnn ? "ann" : "bo");
      recorder.Set(id, team, id == kAnn ? "red" : "blue");
      recorder.Set(id, x, id == kAnn ? XAt(tick) : -tick);
    }
    for (const Event& event : events) {
      if (event.tick == tick) recorder.Emit(event);
    }
    Must(recorder.Commit(tick));
  }
}

void Duel::Record(std::unique_ptr<ChunkSink> sink, TickRange ticks,
                  const std::vector<Event>& events, const std::string& id) const {
  Recorder recorder(Header(id), std::move(sink), {.writer = 1});
  Play(recorder, ticks, events);
  recorder.End();
  Must(recorder.Flush());
}

std::string Duel::File(TickRange ticks, const std::vector<Event>& events,
                       const std::string& id) const {
  std::string bytes;
  Record(NewMemorySink(bytes), ticks, events, id);
  return bytes;
}

testing::AssertionResult Duel::Are(const std::vector<Frame>& frames,
                                   const std::vector<TickRange>& ranges) const {
  auto frame = frames.begin();
  for (const TickRange range : ranges) {
    for (Tick tick = range.from; tick <= range.to; ++tick, ++frame) {
      if (frame == frames.end() || frame->tick() != tick) {
        return testing::AssertionFailure() << "tick " << tick << " is not in its place";
      }
      if (frame->entities().size() != 2 || frame->Find(kAnn)->Get(x) != XAt(tick) ||
          frame->Find(kBo)->Get(x) != -tick) {
        return testing::AssertionFailure() << "tick " << tick << " is wrong";
      }
    }
  }
  if (frame != frames.end()) {
    return testing::AssertionFailure() << "tick " << frame->tick() << " is one too many";
  }
  return testing::AssertionSuccess();
}

void RecordNoise(Service& service, const std::string& id, Tick ticks) {
  Recorder recorder(duel.Header(id), service.NewSink(), {.writer = 1});
  const TrackId track = Must(recorder.AddTrack({.name = "noise", .kind = TrackKind::kBytes}));
  std::mt19937_64 random(ticks);
  for (Tick tick = 0; tick < ticks; ++tick) {
    std::string bytes(10'000, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    if (tick % 10 == 0) {
      recorder.On(track).AddCheckpoint(bytes);
    } else {
      recorder.On(track).AddPacket(bytes);
    }
    duel.Play(recorder, {tick, tick});
    Must(recorder.WaitForRoom());
  }
  recorder.End();
  Must(recorder.Flush());
}

std::unique_ptr<ChunkSink> Tape::NewSink() { return std::make_unique<TapeSink>(*this); }

std::vector<Frame> Frames(StepReader& reader) {
  std::vector<Frame> frames;
  Merger merger(reader.header().schema);
  for (Step step; Must(reader.Next(step));) {
    Must(merger.Apply(step));
    frames.push_back(merger.frame());
  }
  return frames;
}

std::vector<Frame> Frames(std::unique_ptr<ChunkStream> stream) {
  return Frames(*Must(ClipReader::Open(std::move(stream))));
}

std::vector<Chunk> ChunksOf(ChunkStream& opened) {
  std::vector<Chunk> chunks;
  while (const std::optional<Delivery> delivery = Must(opened.Next())) {
    chunks.insert(chunks.end(), delivery->chunks.begin(), delivery->chunks.end());
  }
  return chunks;
}

std::string ToFile(StepReader& reader) { return Must(EncodeAsReel(reader)); }

std::vector<Frame> FramesOfFile(const std::string& path) {
  return Frames(*Must(OpenFileSteps(path)).reader);
}

testing::AssertionResult SameFrames(std::span<const Frame> expected,
                                    std::span<const Frame> actual) {
  for (size_t i = 0; i < std::min(expected.size(), actual.size()); ++i) {
    const auto differs = [&](const char* what) {
      return testing::AssertionFailure() << "on tick " << expected[i].tick() << ", " << what;
    };
    if (expected[i].tick() != actual[i].tick()) {
      return differs("the other has tick ") << actual[i].tick();
    }
    if (!Compare(expected[i], actual[i]).empty()) return differs("the state differs");
    if (expected[i].events() != actual[i].events()) return differs("the events differ");
    if (i > 0 &&
        Compare(expected[i - 1], expected[i]).ended != Compare(actual[i - 1], actual[i]).ended) {
      return differs("other entities end");
    }
  }
  if (expected.size() == actual.size()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual.size() << " frames, not " << expected.size();
}

}  // namespace reel::test
