#include "tools/bench/encoded_match.h"

#include <random>

#include "arena/simulation.h"
#include "core/base/status.h"
#include "core/file/file_sink.h"
#include "reel/file.h"

namespace reel::bench {

absl::StatusOr<Tape> Tape::OfArena(double seconds) {
  std::string bytes;
  arena::Simulation simulation({.match = "live", .logbook = false}, NewMemorySink(bytes));
  simulation.AddBots(12);
  REEL_RETURN_IF_ERROR(simulation.Run(engine::kFrame * arena::Ticks(seconds)));
  REEL_RETURN_IF_ERROR(simulation.Finish().status());
  return OfFile(bytes);
}

absl::StatusOr<Tape> Tape::OfFile(const std::string& bytes) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> file, OpenBytes(bytes, "the tape"));
  const std::unique_ptr<ChunkStream> stream = file->Read({});
  REEL_ASSIGN_OR_RETURN(const Clip clip, stream->Open());
  Tape tape{.header = clip.header, .file_bytes = bytes.size()};
  for (std::optional<Delivery> delivery(std::in_place); delivery;) {
    std::ranges::copy_if(delivery->chunks, std::back_inserter(tape.chunks),
                         [](const Chunk& chunk) { return chunk.envelope.track == kMainTrack; });
    REEL_ASSIGN_OR_RETURN(delivery, stream->Next());
  }

  const auto place_of = [&](Tick tick) -> size_t {
    return std::ranges::partition_point(
               tape.chunks, [&](const Chunk& chunk) { return chunk.envelope.first_tick <= tick; }) -
           tape.chunks.begin() - 1;
  };
  // A tape has no cut kill cams, so a player's token is sent the match's own windows.
  tape.header.kill_cams.show_everything = true;
  const KillCamRules usual;
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> kills, file->Events({.type = std::string(kKill)}));
  for (const Event& kill : kills) {
    const Tick start =
        std::max(clip.ticks.from, kill.tick - tape.header.TicksIn(usual.seconds_before));
    tape.deaths.push_back({kill, place_of(kill.tick),
                           place_of(tape.chunks[place_of(start)].envelope.window),
                           place_of(kill.tick + tape.header.TicksIn(usual.seconds_after))});
  }
  return tape;
}

double Tape::Due(size_t chunk) const {
  return static_cast<double>(chunks[chunk].envelope.last_tick -
                             chunks.front().envelope.first_tick) /
         header.tick_rate;
}

void Tape::Fatten(size_t bytes) {
  std::mt19937 random(bytes);
  for (Chunk& chunk : chunks) {
    chunk.payload.resize(bytes);
    for (char& byte : chunk.payload) byte = static_cast<char>(random());
    chunk.envelope.checksum = chunk.Checksum();
  }
}

}  // namespace reel::bench
