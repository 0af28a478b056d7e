#include "tools/bench/live_load.h"

#include <cmath>
#include <numbers>
#include <queue>

#include "core/base/status.h"
#include "tools/bench/bench.h"

namespace reel::bench {
namespace {

constexpr size_t kReaders = 200;

// The matches of one game server keep in step, and when they end, others start.
class LiveLoad {
 public:
  LiveLoad(const Tape& tape, Served& served, const LoadShape& shape)
      : tape_(tape), served_(served), shape_(shape) {}

  absl::Status Start() {
    const int64_t servers = (shape_.matches + shape_.each - 1) / shape_.each;
    for (size_t i = 0; shape_.kill_cams && i < kReaders; ++i)
      REEL_RETURN_IF_ERROR(served_.JoinReader().status());
    std::vector<size_t> writers(servers);
    for (size_t& writer : writers) {
      REEL_ASSIGN_OR_RETURN(writer, served_.JoinWriter());
    }
    // The golden ratio spreads them evenly at every scale, that of one chunk included.
    for (const double now = Seconds(); const size_t writer : writers) {
      const double start = now + shape_.ramp_seconds() *
                                     std::fmod(std::numbers::phi * static_cast<double>(writer), 1);
      servers_.push({start, start, writer});
    }
    return absl::OkStatus();
  }

  // It does not wait for replies. Gives how many chunks it sent.
  absl::StatusOr<uint64_t> RunFor(double seconds) {
    uint64_t chunks = 0;
    for (const double end = Seconds() + seconds; Seconds() < end;) {
      for (const double now = Seconds(); servers_.top().due <= now; chunks += shape_.each) {
        GameServer server = servers_.top();
        servers_.pop();
        REEL_RETURN_IF_ERROR(Send(server));
        servers_.push(server);
      }
      REEL_RETURN_IF_ERROR(served_.Listen());
    }
    return chunks;
  }

 private:
  struct GameServer {
    double due;
    double start;
    size_t writer;
    size_t chunk = 0;
    size_t death = 0;
    int round = 0;

    bool operator<(const GameServer& other) const { return due > other.due; }
  };

  absl::Status Send(GameServer& server) {
    std::vector<Served::Piece> pieces;
    pieces.reserve(shape_.each);
    for (int64_t i = 0; i < shape_.each; ++i)
      pieces.push_back(
          {fmt::format("{}-{}-{}", server.writer, i, server.round), server.chunk, server.chunk});
    REEL_RETURN_IF_ERROR(served_.Write(server.writer, pieces, server.due));
    // A player asks as the death is sent, so the wait for its commit counts.
    for (; shape_.kill_cams && server.death < tape_.deaths.size() &&
           tape_.deaths[server.death].chunk == server.chunk;
         ++server.death) {
      for (const Served::Piece& piece : pieces)
        REEL_RETURN_IF_ERROR(served_.AskKillCam(asked_++ % kReaders, piece.match,
                                                tape_.deaths[server.death], server.due));
    }
    if (++server.chunk == tape_.chunks.size())
      server = {.start = server.due, .writer = server.writer, .round = server.round + 1};
    server.due = server.start + tape_.Due(server.chunk);
    return absl::OkStatus();
  }

  const Tape& tape_;
  Served& served_;
  const LoadShape& shape_;
  std::priority_queue<GameServer> servers_;
  size_t asked_ = 0;
};

}  // namespace

void LoadShape::AddTo(Command& verb) {
  verb.Add("--matches", "N", matches, "How many at once").Between(1, 8000);
  verb.Add("--each", "N", each, "How many to a connection").Between(1, 100);
  verb.Add("--seconds", "S", seconds, "How long to measure each").Between(1, 3600);
}

absl::StatusOr<Tape> LoadShape::Record() const {
  return Tape::OfArena(std::min(kMatchSeconds, ramp_seconds() + seconds + 5));
}

absl::StatusOr<Figures> MeasureLoad(const Tape& tape, Served& served, const LoadShape& shape) {
  LiveLoad load(tape, served, shape);
  REEL_RETURN_IF_ERROR(load.Start());
  REEL_RETURN_IF_ERROR(load.RunFor(shape.ramp_seconds() + 1).status());
  served.acknowledgements_ms.clear();
  served.kill_cams_ms.clear();
  const double own_before = Seconds(CLOCK_PROCESS_CPUTIME_ID);
  const double before = served.server().cpu_seconds();
  REEL_ASSIGN_OR_RETURN(const uint64_t chunks, load.RunFor(shape.seconds));
  REEL_RETURN_IF_ERROR(served.AwaitAnswers());
  const double cpu = served.server().cpu_seconds() - before;
  Figures figures = {
      {"chunks_a_second", static_cast<double>(chunks) / shape.seconds},
      {"cpu_us_a_chunk", 1e6 * cpu / static_cast<double>(chunks)},
      {"cores", cpu / shape.seconds},
      {"peak_mb", static_cast<double>(served.server().peak_bytes()) / 1e6},
      {"generator_cores", (Seconds(CLOCK_PROCESS_CPUTIME_ID) - own_before) / shape.seconds}};
  AddPercentiles(figures, "acknowledgement", served.acknowledgements_ms);
  return figures;
}

}  // namespace reel::bench
