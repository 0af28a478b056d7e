#include "tools/bench/encoded_match.h"

#include <random>

#include "arena/server/line_of_sight.h"
#include "arena/simulation.h"
#include "cli/files/copy_steps.h"
#include "cli/files/files.h"
#include "core/base/status.h"
#include "core/codec/clip_reader.h"
#include "core/file/file_sink.h"
#include "core/model/run.h"
#include "reel/file.h"
#include "tools/bench/bench.h"

namespace reel::bench {
namespace {

// About how long a recorder takes to cut each piece of the run-up to a death.
constexpr double kSecondsToCutAPiece = 0.002;

class PieceSink final : public ChunkSink {
 public:
  explicit PieceSink(std::vector<KillCamPiece>& pieces) : pieces_(pieces) {}

  bool wants_kill_cams() const override { return true; }
  void WriteKillCam(const KillCamPiece& piece) override { pieces_.push_back(piece); }

  void Claim(const MatchHeader& /*header*/, WriterId /*writer*/, Tick /*first_tick*/) override {}
  void Write(Chunk /*chunk*/) override {}
  void End(std::optional<Tick> /*last_tick*/, const Tags& /*tags*/) override {}
  absl::Status status() const override { return absl::OkStatus(); }
  size_t pending_bytes() const override { return 0; }
  absl::Status Drain(size_t /*bytes*/, Duration /*timeout*/) override { return absl::OkStatus(); }

 private:
  std::vector<KillCamPiece>& pieces_;
};

// Records the file's main track again, and gives the pieces that the recorder cuts.
absl::StatusOr<std::vector<KillCamPiece>> CutKillCams(Source& file, const SightTest& could_see) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader, ClipReader::Open(file.Read({})));
  MatchHeader header = reader->header();
  header.kill_cams.show_everything = false;
  std::vector<KillCamPiece> pieces;
  Recorder recorder(header, std::make_unique<PieceSink>(pieces),
                    {.writer = 0, .could_see = could_see});
  Step step;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
    if (!more) break;
    std::swap(recorder.On(kMainTrack), step.on(kMainTrack));
    REEL_RETURN_IF_ERROR(recorder.Commit(step.tick));
    REEL_RETURN_IF_ERROR(recorder.WaitForRoom());
  }
  REEL_RETURN_IF_ERROR(recorder.Flush());  // Ending a match waits only briefly for its kill cams.
  recorder.End();
  REEL_RETURN_IF_ERROR(recorder.Flush());
  return pieces;
}

size_t ChunkWith(const EncodedMatch& encoded, Tick tick) {
  const auto after = std::ranges::partition_point(
      encoded.chunks, [&](const Chunk& chunk) { return chunk.envelope.first_tick <= tick; });
  return after - encoded.chunks.begin() - 1;
}

double SendTimeOf(const EncodedMatch& encoded, const KillCamPiece& piece) {
  const double cut =
      encoded.SendTime(ChunkWith(encoded, piece.death)) + kSecondsToCutAPiece * piece.number;
  if (piece.number == 0) return cut;
  const Tick reached = piece.last ? piece.ticks.to : piece.chunks.back().envelope.last_tick;
  return std::max(cut, encoded.SendTime(ChunkWith(encoded, reached)));
}

void ScheduleRecords(EncodedMatch& encoded, const std::vector<KillCamPiece>& pieces) {
  const auto add = [&](double seconds) -> v1::Record& {
    v1::Record& record = encoded.records.emplace_back(seconds).record;
    record.set_writer(encoded.chunks.front().envelope.writer);
    return record;
  };
  // Pieces are added first, so that a kill cam's first stays ahead of the chunk that has its death.
  for (const KillCamPiece& piece : pieces) {
    *add(SendTimeOf(encoded, piece)).mutable_kill_cam() = ToWire(piece);
  }
  for (size_t i = 0; i < encoded.chunks.size(); ++i) {
    *add(encoded.SendTime(i)).mutable_chunks() = RunOf(encoded.chunks[i]);
  }
  std::ranges::stable_sort(encoded.records, {}, &EncodedMatch::TimedRecord::seconds);
}

EncodedMatch::Death DeathOf(const EncodedMatch& encoded, const Event& kill) {
  const KillCamRules& rules = encoded.header.kill_cams;
  const Tick start = std::max(encoded.chunks.front().envelope.first_tick,
                              kill.tick - encoded.header.TicksIn(rules.seconds_before));
  EncodedMatch::Death death{
      .kill = kill,
      .from = ChunkWith(encoded, encoded.chunks[ChunkWith(encoded, start)].envelope.window),
      .to = ChunkWith(encoded, kill.tick + encoded.header.TicksIn(rules.seconds_after))};
  const size_t chunk_with_death = ChunkWith(encoded, kill.tick);
  for (size_t i = 0; i < encoded.records.size(); ++i) {
    const v1::Record& record = encoded.records[i].record;
    const auto is_chunk = [&](size_t number) {
      return record.has_chunks() && record.chunks().first_number() == number;
    };
    const bool is_its_piece =
        record.kill_cam().death_tick() == kill.tick && record.kill_cam().victim() == kill.target;
    if (is_chunk(chunk_with_death)) death.record = i;
    if (is_chunk(death.to) || is_its_piece) death.last_record = i;
  }
  return death;
}

absl::StatusOr<EncodedMatch> EncodeBytes(const std::string& bytes, EncodedMatch::KillCams kill_cams,
                                         const SightTest& could_see) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> file, OpenBytes(bytes, "the match"));
  const std::unique_ptr<ChunkStream> stream = file->Read({});
  REEL_ASSIGN_OR_RETURN(const Clip clip, stream->Open());
  EncodedMatch encoded{.header = clip.header, .file_bytes = bytes.size()};
  while (true) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Delivery> delivery, stream->Next());
    if (!delivery) break;
    for (const Chunk& chunk : delivery->chunks) {
      if (chunk.envelope.track == kMainTrack) encoded.chunks.push_back(chunk);
    }
  }

  std::vector<KillCamPiece> pieces;
  encoded.header.kill_cams.show_everything = kill_cams == EncodedMatch::KillCams::kShowEverything;
  if (kill_cams == EncodedMatch::KillCams::kCut) {
    REEL_ASSIGN_OR_RETURN(pieces, CutKillCams(*file, could_see));
  }
  ScheduleRecords(encoded, pieces);
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> kills, file->Events({.type = std::string(kKill)}));
  for (const Event& kill : kills) {
    if (!kill.target.empty()) encoded.deaths.push_back(DeathOf(encoded, kill));
  }
  return encoded;
}

}  // namespace

absl::StatusOr<std::string> SimulateArenaFile(const std::string& id, double seconds) {
  std::string bytes;
  arena::Simulation simulation({.match = id, .debug_track = false}, NewMemorySink(bytes));
  simulation.AddBots(kArenaPlayers);
  REEL_RETURN_IF_ERROR(simulation.Run(engine::kFrame * arena::Ticks(seconds)));
  REEL_RETURN_IF_ERROR(simulation.Finish().status());
  return bytes;
}

absl::StatusOr<ArenaSteps> ArenaSteps::Simulate(double seconds) {
  REEL_ASSIGN_OR_RETURN(const std::string bytes, SimulateArenaFile("arena", seconds));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> file, OpenBytes(bytes, "the match"));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader, ClipReader::Open(file->Read({})));
  ArenaSteps match{reader->header()};
  Step step;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
    if (!more) return match;
    match.steps.push_back(step);
  }
}

absl::StatusOr<EncodedMatch> EncodedMatch::OfArena(double seconds, KillCams kill_cams) {
  REEL_ASSIGN_OR_RETURN(const std::string bytes, SimulateArenaFile("live", seconds));
  return EncodeBytes(bytes, kill_cams, arena::CouldSee);
}

absl::StatusOr<EncodedMatch> EncodedMatch::OfFile(const std::string& path, KillCams kill_cams) {
  REEL_ASSIGN_OR_RETURN(const FileSteps steps, OpenFileSteps(path));
  REEL_ASSIGN_OR_RETURN(const std::string bytes, EncodeAsReel(*steps.reader));
  return EncodeBytes(bytes, kill_cams, [](const auto&... /*anything*/) { return true; });
}

double EncodedMatch::SendTime(size_t chunk) const {
  return static_cast<double>(chunks[chunk].envelope.last_tick -
                             chunks.front().envelope.first_tick) /
         header.tick_rate;
}

void EncodedMatch::ReplacePayloads(size_t bytes) {
  std::mt19937 random(bytes);
  for (Chunk& chunk : chunks) {
    chunk.payload.resize(bytes);
    for (char& byte : chunk.payload) byte = static_cast<char>(random());
    chunk.envelope.checksum = chunk.Checksum();
  }
  for (auto& [seconds, record] : records) {
    if (record.has_chunks()) {
      *record.mutable_chunks() = RunOf(chunks[record.chunks().first_number()]);
    }
  }
}

}  // namespace reel::bench
