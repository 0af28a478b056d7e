#include "tests/support/matches.h"

#include <array>
#include <cmath>
#include <limits>

#include "core/codec/clip_reader.h"
#include "core/codec/merger.h"
#include "core/match/file_sink.h"
#include "tests/support/checks.h"
#include "tools/reel/files.h"

namespace reel::test {
namespace {

class TapeSink final : public ChunkSink {
 public:
  explicit TapeSink(Tape& tape) : tape_(tape) {}

  void Claim(const MatchHeader& /*header*/, WriterId /*writer*/, Tick /*first_tick*/) override {}
  void Write(Chunk chunk) override { tape_.chunks.push_back(std::move(chunk)); }
  void End(std::optional<Tick> /*last_tick*/, const Tags& /*tags*/) override {}
  absl::Status status() const override { return absl::OkStatus(); }
  size_t pending_bytes() const override { return tape_.pending_bytes; }
  absl::Status Drain(size_t /*bytes*/, Duration /*patience*/) override { return absl::OkStatus(); }

 private:
  Tape& tape_;
};

template <class Real>
uint64_t NextReal(Real old, uint64_t choice, uint64_t noise) {
  using Limits = std::numeric_limits<Real>;
  const auto awkward = std::to_array<Real>({0, -Real{0}, Limits::quiet_NaN(), Limits::infinity(),
                                            -Limits::infinity(), Limits::max(), Limits::lowest(),
                                            Limits::denorm_min(), 7.038531e-26F});
  if (!std::isfinite(old)) old = 1;
  const Real any = FromWord<Real>(noise);
  const auto small = static_cast<Real>(static_cast<int>(noise % 2001) - 1000);
  const auto choices =
      std::to_array<Real>({awkward[noise % awkward.size()], std::isnan(any) ? 0 : any, small,
                           small / 80, old + small / 1000, old + Real{0.25}});
  return ToWord(choices[choice % choices.size()]);
}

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

std::string Duel::File(TickRange ticks, const std::vector<Event>& events) const {
  std::string bytes;
  Record(NewMemorySink(bytes), ticks, events);
  return bytes;
}

testing::AssertionResult Duel::Are(const std::vector<Frame>& frames,
                                   const std::vector<TickRange>& ranges) const {
  auto frame = frames.begin();
  for (const TickRange range : ranges) {
    for (Tick tick = range.from; tick <= range.to; ++tick, ++frame) {
      if (frame == frames.end() || frame->tick() != tick)
        return testing::AssertionFailure() << "tick " << tick << " is not in its place";
      if (frame->entities().size() != 2 || frame->Find(kAnn)->Get(x) != XAt(tick) ||
          frame->Find(kBo)->Get(x) != -tick) {
        return testing::AssertionFailure() << "tick " << tick << " is wrong";
      }
    }
  }
  if (frame != frames.end())
    return testing::AssertionFailure() << "tick " << frame->tick() << " is one too many";
  return testing::AssertionSuccess();
}

RandomMatch::RandomMatch(uint64_t seed, int steps)
    : random_(seed),
      steps_(steps),
      header_{.id = "random", .tick_rate = 12.5, .unindexed = {"step"}} {
  using enum FieldType;
  for (const FieldType type : {kBool, kInt, kFloat, kDouble, kString, kBytes, kEntity}) {
    header_.schema.AddField("one", {std::string(Spell(type)), type});
    header_.schema.AddField("many", {std::string(Spell(type)), type, /*list=*/true});
  }
  header_.schema.Add<int64_t>("aim", "yaw", {.role = Role::kYaw, .scale = 0.5, .wrap = 720});
  header_.schema.Add<float>("aim", "pitch", {.role = Role::kPitch, .blend = Blend::kStep});
  header_.schema.AddComponent("marker");
  frame_ = Frame(header_.schema);
}

uint64_t RandomMatch::NextWord(FieldType type, uint64_t old) {
  const uint64_t choice = random_();
  const uint64_t noise = random_();
  if (type == FieldType::kBool) return noise % 2;
  if (type == FieldType::kFloat) return NextReal(FromWord<float>(old), choice, noise);
  if (type == FieldType::kDouble) return NextReal(FromWord<double>(old), choice, noise);
  const auto choices = std::to_array<uint64_t>(
      {noise, old + 3, old + noise % 41 - 20, noise % 5, noise >> 32,
       (uint64_t{1} << noise % 64) - noise / 64 % 2, 0 - (uint64_t{1} << 31)});
  return choices[choice % choices.size()];
}

std::string RandomMatch::NextText(FieldType type) {
  const auto pieces = std::to_array<std::string_view>(
      {"a", "rail", "\"", "\\", "\n", std::string_view("\0", 1), "é", "日本", "🎯"});
  std::string text;
  for (uint64_t n = Below(20) == 0 ? 200 : Below(4); n > 0; --n) {
    text += type == FieldType::kBytes ? std::string(1, static_cast<char>(random_()))
                                      : pieces[Below(pieces.size())];
  }
  return text;
}

void RandomMatch::Change(Delta& delta, EntityId id, FieldId field) {
  const FieldSpec& spec = header_.schema.field(field);
  const Entity* entity = frame_.Find(id);
  const Component* old = entity == nullptr ? nullptr : entity->Find(field.component);
  if (!spec.is_blob())
    return delta.SetWord(id, field,
                         NextWord(spec.type, old == nullptr ? 0 : old->words[field.index]));
  if (!spec.list) return delta.SetBlob(id, field, NextText(spec.type));
  std::string_view was = old == nullptr ? std::string_view() : old->blob(field.index);
  std::string list;
  for (uint64_t n = Below(6); n > 0; --n) {
    const bool keep = Below(2) == 0 && !was.empty();
    if (spec.is_text()) {
      AppendText(list, keep ? std::string(TakeText(was)) : NextText(spec.type));
    } else {
      const uint64_t word = was.empty() ? 0 : TakeWord(was);
      AppendWord(list, keep ? word : NextWord(spec.type, word));
    }
  }
  delta.SetBlob(id, field, list);
}

Event RandomMatch::NextEvent() {
  const uint64_t kind = Below(60);
  Event event{.type = kind == 0 ? "segment" : kind < 20 ? "kill" : "step"};
  if (Below(2) == 0) event.actor = "p" + std::to_string(Below(4));
  if (Below(2) == 0) event.target = "p" + std::to_string(Below(4));
  if (Below(3) == 0) event.weight = static_cast<double>(Below(100)) / 7;
  const std::vector<Scalar> values = {
      {}, true, false, static_cast<int64_t>(random_()), 0.1, 3.0, NextText(FieldType::kString)};
  for (uint64_t n = Below(7); n > 0; --n)
    event.data.emplace_back("k" + std::to_string(n), values[Below(values.size())]);
  return event;
}

absl::StatusOr<bool> RandomMatch::Next(Step& step) {
  if (steps_-- == 0) return false;
  step.Clear();
  step.tick = frame_.tick() + 1 +
              static_cast<Tick>(Below(200) == 0 ? Below(1'000'000) : Below(8) / 6 * Below(4));
  Delta& delta = step.on(kMainTrack);
  for (uint64_t n = Below(12); n > 0; --n) {
    const EntityId id = Below(3) == 0 ? UINT64_MAX - Below(3) : Below(6);
    const auto component = static_cast<ComponentId>(Below(header_.schema.components().size()));
    const size_t fields = header_.schema.component(component).fields.size();
    const uint64_t kind = Below(40);
    if (kind == 0) delta.Remove(id);
    if (kind == 1) delta.Spawn(id);
    if (kind == 2) delta.Drop(id, component);
    if (kind > 2) delta.Add(id, component);
    for (uint64_t m = kind > 3 && fields > 0 ? 1 + Below(4) : 0; m > 0; --m) {
      Change(delta, id, {component, static_cast<uint32_t>(Below(fields))});
    }
  }
  while (Below(6) == 0) delta.Emit(NextEvent());
  Must(frame_.Apply(step.tick, delta));
  return true;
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

std::string ToFile(StepReader& reader) {
  std::string bytes;
  Must(RecordSteps(reader, reader.header(), NewMemorySink(bytes)));
  return bytes;
}

std::vector<Frame> FramesOfFile(const std::string& path) {
  return Frames(*Must(OpenFileSteps(path)).reader);
}

testing::AssertionResult SameFrames(std::span<const Frame> expected,
                                    std::span<const Frame> actual) {
  for (size_t i = 0; i < std::min(expected.size(), actual.size()); ++i) {
    const auto differs = [&](const char* what) {
      return testing::AssertionFailure() << "on tick " << expected[i].tick() << ", " << what;
    };
    if (expected[i].tick() != actual[i].tick())
      return differs("the other has tick ") << actual[i].tick();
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
