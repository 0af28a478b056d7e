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
  LiveLoad(const EncodedMatch& encoded, LoadTarget& target, const LoadShape& shape)
      : encoded_(encoded), target_(target), shape_(shape) {}

  absl::Status Start() {
    const int64_t servers = (shape_.matches + shape_.each - 1) / shape_.each;
    if (shape_.kill_cams) {
      for (size_t i = 0; i < kReaders; ++i) REEL_RETURN_IF_ERROR(target_.AddReader().status());
    }
    std::vector<size_t> writers(servers);
    for (size_t& writer : writers) {
      REEL_ASSIGN_OR_RETURN(writer, target_.AddWriter());
    }
    // The golden ratio spreads them evenly at every scale, that of one chunk included.
    const double now = Seconds();
    for (const size_t writer : writers) {
      const double share = std::fmod(std::numbers::phi * static_cast<double>(writer), 1);
      const double start = now + shape_.ramp_seconds() * share;
      servers_.push({start, start, writer});
    }
    return absl::OkStatus();
  }

  // It does not wait for replies. Gives how many chunks it sent.
  absl::StatusOr<uint64_t> RunFor(double seconds) {
    uint64_t chunks = 0;
    for (const double end = Seconds() + seconds; Seconds() < end;) {
      const double now = Seconds();
      while (servers_.top().due <= now) {
        GameServer server = servers_.top();
        servers_.pop();
        REEL_RETURN_IF_ERROR(Send(server));
        servers_.push(server);
        chunks += shape_.each;
      }
      REEL_RETURN_IF_ERROR(target_.Poll());
    }
    return chunks;
  }

 private:
  struct GameServer {
    double due;    // When its next chunk is to be sent.
    double start;  // When its present matches started.
    size_t writer;
    size_t chunk = 0;  // The next to send.
    size_t death = 0;  // The next to fetch a kill cam of.
    int round = 0;     // How many times its matches have ended.

    // Reversed, so that the top of the priority queue is the first that is due.
    bool operator<(const GameServer& other) const { return due > other.due; }
  };

  absl::Status Send(GameServer& server) {
    std::vector<LoadTarget::ChunkRange> ranges;
    ranges.reserve(shape_.each);
    for (int64_t i = 0; i < shape_.each; ++i) {
      ranges.push_back(
          {fmt::format("{}-{}-{}", server.writer, i, server.round), server.chunk, server.chunk});
    }
    REEL_RETURN_IF_ERROR(target_.Write(server.writer, ranges, server.due));
    if (shape_.kill_cams) REEL_RETURN_IF_ERROR(RequestKillCams(server, ranges));
    ++server.chunk;
    if (server.chunk == encoded_.chunks.size()) {
      server = {.start = server.due, .writer = server.writer, .round = server.round + 1};
    }
    server.due = server.start + encoded_.SendTime(server.chunk);
    return absl::OkStatus();
  }

  // A player asks as soon as the death is sent, so the wait for its commit counts.
  absl::Status RequestKillCams(GameServer& server, std::span<const LoadTarget::ChunkRange> ranges) {
    for (; server.death < encoded_.deaths.size(); ++server.death) {
      const EncodedMatch::Death& death = encoded_.deaths[server.death];
      if (death.chunk != server.chunk) break;
      for (const LoadTarget::ChunkRange& range : ranges) {
        REEL_RETURN_IF_ERROR(target_.RequestKillCam(next_reader_, range.match, death, server.due));
        next_reader_ = (next_reader_ + 1) % kReaders;
      }
    }
    return absl::OkStatus();
  }

  const EncodedMatch& encoded_;
  LoadTarget& target_;
  const LoadShape& shape_;
  std::priority_queue<GameServer> servers_;
  size_t next_reader_ = 0;
};

}  // namespace

void LoadShape::AddTo(Command& verb) {
  verb.Add("--matches", "N", matches, "How many at once").Between(1, 8000);
  verb.Add("--each", "N", each, "How many to a connection").Between(1, 100);
  verb.Add("--seconds", "S", seconds, "How long to measure each").Between(1, 3600);
}

absl::StatusOr<EncodedMatch> LoadShape::Record() const {
  return EncodedMatch::OfArena(std::min(kMatchSeconds, ramp_seconds() + seconds + 5));
}

absl::StatusOr<Figures> MeasureLoad(const EncodedMatch& encoded, LoadTarget& target,
                                    const LoadShape& shape) {
  LiveLoad load(encoded, target, shape);
  REEL_RETURN_IF_ERROR(load.Start());
  REEL_RETURN_IF_ERROR(load.RunFor(shape.ramp_seconds() + 1).status());
  target.acknowledgements_ms.clear();
  target.kill_cams_ms.clear();
  const double own_before = Seconds(CLOCK_PROCESS_CPUTIME_ID);
  const double before = target.server().cpu_seconds();
  REEL_ASSIGN_OR_RETURN(const uint64_t chunks, load.RunFor(shape.seconds));
  REEL_RETURN_IF_ERROR(target.WaitForResponses());
  const double cpu = target.server().cpu_seconds() - before;
  Figures figures = {
      {"chunks_a_second", static_cast<double>(chunks) / shape.seconds},
      {"cpu_us_a_chunk", 1e6 * cpu / static_cast<double>(chunks)},
      {"cores", cpu / shape.seconds},
      {"peak_mb", static_cast<double>(target.server().peak_bytes()) / 1e6},
      {"generator_cores", (Seconds(CLOCK_PROCESS_CPUTIME_ID) - own_before) / shape.seconds}};
  AddPercentiles(figures, "acknowledgement", target.acknowledgements_ms);
  return figures;
}

}  // namespace reel::bench
