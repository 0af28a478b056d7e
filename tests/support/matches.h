// Matches to test with, and ways to read them back.
#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "gtest/gtest.h"

#include "core/codec/step_reader.h"
#include "reel/frame.h"
#include "reel/recorder.h"
#include "reel/source.h"
#include "tests/support/random_match.h"

namespace reel::test {

// Two players at 20 ticks a second, whose state follows from the tick alone. A window has 200
// ticks, and a kill cam runs from 160 before the death to 40 after.
struct Duel {
  static constexpr EntityId kAnn = 1;
  static constexpr EntityId kBo = 2;

  static int64_t XAt(Tick tick) { return tick * tick % 1009; }
  static Event Kill(Tick tick, const std::string& victim = "bo") {
    return {.tick = tick, .type = "kill", .actor = "ann", .target = victim};
  }

  MatchHeader Header(const std::string& id = "duel") const {
    return {.id = id, .game = "duel", .map = "yard", .tick_rate = 20, .schema = schema};
  }
  // Commits these ticks, with those of the events that fall on them.
  void Play(Recorder& recorder, TickRange ticks, const std::vector<Event>& events = {}) const;
  // A whole match, stored.
  void Record(std::unique_ptr<ChunkSink> sink, TickRange ticks,
              const std::vector<Event>& events = {}, const std::string& id = "duel") const;
  std::string File(TickRange ticks, const std::vector<Event>& events = {},
                   const std::string& id = "duel") const;
  // Whether the frames are exactly the ticks of these ranges, each with its right state.
  testing::AssertionResult Are(const std::vector<Frame>& frames,
                               const std::vector<TickRange>& ranges) const;

  Schema schema;
  Field<std::string> player = schema.Add<std::string>("player", "id", {.role = Role::kPlayer});
  Field<std::string> team = schema.Add<std::string>("player", "team", {.role = Role::kTeam});
  Field<int64_t> x = schema.Add<int64_t>("body", "x", {.role = Role::kPositionX});
};

inline const Duel duel;

// A duel with a track of bytes that do not compress, 10 KB on each tick.
void RecordNoise(Service& service, const std::string& id, Tick ticks);

// Keeps the chunks that it is given in a vector, and reports as pending whatever it is told to.
struct Tape {
  std::unique_ptr<ChunkSink> NewSink();

  std::vector<Chunk> chunks;
  std::atomic<size_t> pending_bytes = 0;
  // If it is set, the recorder's thread waits for it before it starts.
  std::future<void> start_signal;
};

std::vector<Frame> Frames(StepReader& reader);
std::vector<Frame> Frames(std::unique_ptr<ChunkStream> stream);
std::string ToFile(StepReader& reader);
std::vector<Chunk> ChunksOf(ChunkStream& opened);
std::vector<Frame> FramesOfFile(const std::string& path);

// The same ticks, state and events, and the same entities starting and ending between them.
testing::AssertionResult SameFrames(std::span<const Frame> expected, std::span<const Frame> actual);

}  // namespace reel::test
