// Many live matches at their own pace, into reeld and into Redis.
#include <cmath>
#include <numbers>
#include <queue>

#include "core/codec/clip_reader.h"
#include "core/match/response_stream.h"
#include "core/match/status.h"
#include "core/match/wire.h"
#include "tools/bench/bench.h"
#include "tools/bench/served.h"
#include "tools/bench/table.h"

namespace reel::bench {
namespace {

constexpr double kMatchSeconds = 120;
constexpr size_t kReaders = 200;

struct IngestFlags {
  int64_t matches = 500;
  int64_t each = 1;
  int64_t chunk_bytes = 0;
  double seconds = 20;
  bool kill_cams = false;
  bool json = false;

  // Matches start over a whole window, so that their keyframes do not coincide. In a long run they
  // start over a whole match, so that their fights do not either.
  double ramp_seconds() const { return seconds < kMatchSeconds ? 10 : kMatchSeconds; }
};

// The matches of one game server keep in step, and when they end, others start.
class LiveLoad {
 public:
  LiveLoad(const Tape& tape, Served& served, const IngestFlags& flags)
      : tape_(tape), served_(served), flags_(flags) {}

  absl::Status Start() {
    const int64_t servers = (flags_.matches + flags_.each - 1) / flags_.each;
    for (size_t i = 0; flags_.kill_cams && i < kReaders; ++i)
      REEL_RETURN_IF_ERROR(served_.JoinReader().status());
    std::vector<size_t> writers(servers);
    for (size_t& writer : writers) {
      REEL_ASSIGN_OR_RETURN(writer, served_.JoinWriter());
    }
    // The golden ratio spreads them evenly at every scale, that of one chunk included.
    for (const double now = Seconds(); const size_t writer : writers) {
      const double start = now + flags_.ramp_seconds() *
                                     std::fmod(std::numbers::phi * static_cast<double>(writer), 1);
      servers_.push({start, start, writer});
    }
    return absl::OkStatus();
  }

  // It does not wait for replies. Gives how many chunks it sent.
  absl::StatusOr<uint64_t> RunFor(double seconds) {
    uint64_t chunks = 0;
    for (const double end = Seconds() + seconds; Seconds() < end;) {
      for (const double now = Seconds(); servers_.top().due <= now; chunks += flags_.each) {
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
    pieces.reserve(flags_.each);
    for (int64_t i = 0; i < flags_.each; ++i)
      pieces.push_back(
          {fmt::format("{}-{}-{}", server.writer, i, server.round), server.chunk, server.chunk});
    REEL_RETURN_IF_ERROR(served_.Write(server.writer, pieces, server.due));
    // A player asks as the death is sent, so the wait for its commit counts.
    for (; flags_.kill_cams && server.death < tape_.deaths.size() &&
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
  const IngestFlags& flags_;
  std::priority_queue<GameServer> servers_;
  size_t asked_ = 0;
};

class OneResponse final : public ResponseStream {
 public:
  explicit OneResponse(std::string_view bytes) : bytes_(bytes) {}
  void Cancel() override {}

 private:
  absl::StatusOr<bool> Receive(v1::ReadResponse& response) override {
    return !bytes_.empty() && ParseQuietly(std::exchange(bytes_, ""), response);
  }

  std::string_view bytes_;
};

// What a client then needs for its first frame. It is timed afterwards, since decoding every kill
// cam would take the processor from the server.
absl::StatusOr<std::vector<double>> DecodingTimes(const std::vector<std::string>& responses) {
  std::vector<double> times_ms;
  for (const std::string& response : responses) {
    const double start = Seconds();
    REEL_ASSIGN_OR_RETURN(const auto reader,
                          ClipReader::Open(std::make_unique<OneResponse>(response)));
    Step step;
    REEL_ASSIGN_OR_RETURN(const bool decoded, reader->Next(step));
    if (!decoded) return DataLoss("a kill cam's first response has no frame of it");
    times_ms.push_back(1000 * (Seconds() - start));
  }
  return times_ms;
}

absl::StatusOr<Figures> MeasureIngest(const Tape& tape, Served& served, const IngestFlags& flags) {
  LiveLoad load(tape, served, flags);
  REEL_RETURN_IF_ERROR(load.Start());
  REEL_RETURN_IF_ERROR(load.RunFor(flags.ramp_seconds() + 1).status());
  served.acknowledgements_ms.clear();
  served.kill_cams_ms.clear();
  const double own_before = Seconds(CLOCK_PROCESS_CPUTIME_ID);
  const double before = served.server().cpu_seconds();
  REEL_ASSIGN_OR_RETURN(const uint64_t chunks, load.RunFor(flags.seconds));
  REEL_RETURN_IF_ERROR(served.AwaitAnswers());
  const double cpu = served.server().cpu_seconds() - before;
  Figures figures = {
      {"chunks_a_second", static_cast<double>(chunks) / flags.seconds},
      {"cpu_us_a_chunk", 1e6 * cpu / static_cast<double>(chunks)},
      {"cores", cpu / flags.seconds},
      {"peak_mb", static_cast<double>(served.server().peak_bytes()) / 1e6},
      {"generator_cores", (Seconds(CLOCK_PROCESS_CPUTIME_ID) - own_before) / flags.seconds}};
  AddPercentiles(figures, "acknowledgement", served.acknowledgements_ms);
  if (served.kill_cams_ms.empty()) return figures;
  figures.emplace_back("kill_cams_a_second",
                       static_cast<double>(served.kill_cams_ms.size()) / flags.seconds);
  AddPercentiles(figures, "first_response", served.kill_cams_ms);
  if (flags.chunk_bytes > 0) return figures;
  REEL_ASSIGN_OR_RETURN(const std::vector<double> decoding_ms,
                        DecodingTimes(served.some_kill_cams));
  AddPercentiles(figures, "then_first_frame", decoding_ms);
  return figures;
}

absl::Status Ingest(const IngestFlags& flags) {
  REEL_ASSIGN_OR_RETURN(
      Tape tape, Tape::OfArena(std::min(kMatchSeconds, flags.ramp_seconds() + flags.seconds + 5)));
  if (flags.chunk_bytes > 0) tape.Fatten(flags.chunk_bytes);
  Table table;
  for (const std::string name : {"redis", "reeld"}) {
    // Redis cannot wait for a tick, or follow a kill cam to its end.
    if (name == "redis" && flags.kill_cams) continue;
    const Scratch files;
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Served> served,
                          name == "redis"
                              ? Served::StartRedis(tape, files / name)
                              : Served::StartReeld(tape, files / name, /*with_tokens=*/true));
    REEL_ASSIGN_OR_RETURN(Figures figures, MeasureIngest(tape, *served, flags));
    table.emplace_back(name, std::move(figures));
  }
  Print(table, flags.json);
  return absl::OkStatus();
}

}  // namespace

void AddIngest(Command& program) {
  const auto flags = std::make_shared<IngestFlags>();
  Command verb = program.Subcommand("ingest", "Record many live matches, beside Redis");
  verb.Add("--matches", "N", flags->matches, "How many at once").Between(1, 8000);
  verb.Add("--each", "N", flags->each, "How many to a connection").Between(1, 100);
  verb.Add("--chunk-bytes", "N", flags->chunk_bytes, "Make every chunk this large")
      .Between(0, 30'000);
  verb.Add("--seconds", "S", flags->seconds, "How long to measure each").Between(1, 3600);
  verb.Flag("--kill-cams", flags->kill_cams, "Fetch a kill cam for every death, from reeld alone");
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench ingest --matches 500 --each 10",
                 "reel-bench ingest --matches 2000 --each 10 --kill-cams --seconds 600"});
  verb.Run([flags] { return Ingest(*flags); });
}

}  // namespace reel::bench
