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

  // It does not wait for replies.
  absl::Status RunFor(double seconds) {
    for (const double end = Seconds() + seconds; Seconds() < end;) {
      const double now = Seconds();
      while (servers_.top().due <= now) {
        GameServer server = servers_.top();
        servers_.pop();
        REEL_RETURN_IF_ERROR(Send(server));
        servers_.push(server);
      }
      REEL_RETURN_IF_ERROR(target_.Poll());
    }
    return absl::OkStatus();
  }

  // The last kill cams that were asked for can be answered only once their first pieces are sent.
  absl::Status Finish() {
    constexpr double kLongerThanCuttingAPiece = 0.01;
    is_asking_ = false;
    REEL_RETURN_IF_ERROR(RunFor(kLongerThanCuttingAPiece));
    return target_.WaitForResponses();
  }

  // How many have been sent. Records are the chunks and the pieces of kill cams.
  double chunks = 0;
  double records = 0;

 private:
  struct GameServer {
    double due;    // When its next record is to be sent.
    double start;  // When its present matches started.
    size_t writer;
    size_t record = 0;  // The next to send.
    size_t death = 0;   // The next to fetch a kill cam of.
    int round = 0;      // How many times its matches have ended.

    // Reversed, so that the top of the priority queue is the first that is due.
    bool operator<(const GameServer& other) const { return due > other.due; }
  };

  absl::Status Send(GameServer& server) {
    std::vector<LoadTarget::RecordRange> ranges;
    ranges.reserve(shape_.each);
    for (int64_t i = 0; i < shape_.each; ++i) {
      ranges.push_back(
          {fmt::format("{}-{}-{}", server.writer, i, server.round), server.record, server.record});
    }
    REEL_RETURN_IF_ERROR(target_.Write(server.writer, ranges, server.due));
    if (is_asking_) REEL_RETURN_IF_ERROR(RequestKillCams(server, ranges));
    records += static_cast<double>(shape_.each);
    if (encoded_.records[server.record].record.has_chunks()) {
      chunks += static_cast<double>(shape_.each);
    }
    ++server.record;
    if (server.record == encoded_.records.size()) {
      server = {.start = server.due, .writer = server.writer, .round = server.round + 1};
    }
    server.due = server.start + encoded_.records[server.record].seconds;
    return absl::OkStatus();
  }

  // A player asks as soon as the death is sent, so the wait for its commit counts.
  absl::Status RequestKillCams(GameServer& server,
                               std::span<const LoadTarget::RecordRange> ranges) {
    for (; server.death < encoded_.deaths.size(); ++server.death) {
      const EncodedMatch::Death& death = encoded_.deaths[server.death];
      if (death.record != server.record) break;
      for (const LoadTarget::RecordRange& range : ranges) {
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
  bool is_asking_ = shape_.kill_cams;
  size_t next_reader_ = 0;
};

}  // namespace

void MatchChoice::AddTo(Command& verb) {
  verb.Add("--replay", "FILE", replay, "Send this .reel file or trace, in place of Arena's match");
  verb.Flag("--show-all", show_all, "Have kill cams show everything, so that none is cut");
}

absl::StatusOr<EncodedMatch> MatchChoice::Encode(double arena_seconds) const {
  using enum EncodedMatch::KillCams;
  const EncodedMatch::KillCams kill_cams = show_all ? kShowEverything : kCut;
  if (!replay.empty()) return EncodedMatch::OfFile(replay, kill_cams);
  return EncodedMatch::OfArena(arena_seconds, kill_cams);
}

void LoadShape::AddTo(Command& verb) {
  verb.Add("--matches", "N", matches, "How many at once").Between(1, 8000);
  verb.Add("--each", "N", each, "How many to a connection").Between(1, 100);
  verb.Add("--seconds", "S", seconds, "How long to measure each").Between(1, 3600);
  match.AddTo(verb);
}

absl::StatusOr<EncodedMatch> LoadShape::Encode() const {
  return match.Encode(std::min(kMatchSeconds, ramp_seconds() + seconds + 5));
}

absl::StatusOr<Figures> MeasureLoad(const EncodedMatch& encoded, LoadTarget& target,
                                    const LoadShape& shape) {
  LiveLoad load(encoded, target, shape);
  REEL_RETURN_IF_ERROR(load.Start());
  REEL_RETURN_IF_ERROR(load.RunFor(shape.ramp_seconds() + 1));
  load.chunks = 0;
  load.records = 0;
  target.record_bytes = 0;
  target.acknowledgements_ms.clear();
  target.kill_cams_ms.clear();
  const double own_before = Seconds(CLOCK_PROCESS_CPUTIME_ID);
  const double before = target.server().cpu_seconds();
  const int64_t written_before = target.server().written_bytes();
  REEL_RETURN_IF_ERROR(load.RunFor(shape.seconds));
  REEL_RETURN_IF_ERROR(load.Finish());
  const double cpu = target.server().cpu_seconds() - before;
  const auto written = static_cast<double>(target.server().written_bytes() - written_before);
  const auto received = static_cast<double>(target.record_bytes);
  Figures figures = {
      {"chunks_a_second", load.chunks / shape.seconds},
      {"records_a_second", load.records / shape.seconds},
      {"mb_a_second", received / 1e6 / shape.seconds},
      {"cpu_us_a_chunk", 1e6 * cpu / load.chunks},
      {"disk_bytes_a_byte", written / received},
      {"cores", cpu / shape.seconds},
      {"peak_mb", static_cast<double>(target.server().peak_bytes()) / 1e6},
      {"generator_cores", (Seconds(CLOCK_PROCESS_CPUTIME_ID) - own_before) / shape.seconds}};
  AddPercentiles(figures, "acknowledgement", target.acknowledgements_ms);
  return figures;
}

}  // namespace reel::bench
