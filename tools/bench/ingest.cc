// Many live matches at their own pace, into reeld and into Redis.
#include "core/base/status.h"
#include "core/codec/clip_reader.h"
#include "core/model/wire.h"
#include "core/query/response_stream.h"
#include "tools/bench/bench.h"
#include "tools/bench/live_load.h"

namespace reel::bench {
namespace {

struct IngestFlags {
  LoadShape shape;
  int64_t chunk_bytes = 0;
  bool json = false;
};

class SingleResponseStream final : public ResponseStream {
 public:
  explicit SingleResponseStream(std::string_view bytes) : bytes_(bytes) {}
  void Cancel() override {}

 private:
  absl::StatusOr<bool> Receive(v1::ReadResponse& response) override {
    if (bytes_.empty()) return false;
    const bool parsed = ParseQuietly(bytes_, response);
    bytes_ = {};
    return parsed;
  }

  std::string_view bytes_;
};

// Times what a client does between a kill cam's first response and its first frame. This is done
// after the run, since decoding every kill cam would take the processor from the server.
absl::StatusOr<std::vector<double>> DecodingTimes(const std::vector<std::string>& responses) {
  std::vector<double> times_ms;
  for (const std::string& response : responses) {
    const double start = Seconds();
    REEL_ASSIGN_OR_RETURN(const auto reader,
                          ClipReader::Open(std::make_unique<SingleResponseStream>(response)));
    Step step;
    REEL_ASSIGN_OR_RETURN(const bool decoded, reader->Next(step));
    if (!decoded) return DataLoss("a kill cam's first response has no frame of it");
    times_ms.push_back(1000 * (Seconds() - start));
  }
  return times_ms;
}

absl::StatusOr<Figures> MeasureIngest(const EncodedMatch& encoded, LoadTarget& target,
                                      const IngestFlags& flags) {
  REEL_ASSIGN_OR_RETURN(Figures figures, MeasureLoad(encoded, target, flags.shape));
  if (target.kill_cams_ms.empty()) return figures;
  figures.emplace_back("kill_cams_a_second",
                       static_cast<double>(target.kill_cams_ms.size()) / flags.shape.seconds);
  AddPercentiles(figures, "first_response", target.kill_cams_ms);
  if (flags.chunk_bytes > 0) return figures;
  REEL_ASSIGN_OR_RETURN(const std::vector<double> decoding_ms,
                        DecodingTimes(target.sampled_kill_cams));
  AddPercentiles(figures, "then_first_frame", decoding_ms);
  return figures;
}

absl::Status Ingest(const IngestFlags& flags) {
  REEL_ASSIGN_OR_RETURN(EncodedMatch encoded, flags.shape.Encode());
  if (flags.chunk_bytes > 0) encoded.ReplacePayloads(flags.chunk_bytes);
  Table table;
  for (const std::string name : {"redis", "reeld", "reeld_no_wait"}) {
    // Redis cannot wait for a tick, or follow a kill cam to its end.
    if (name != "reeld" && flags.shape.kill_cams) continue;
    // Redis syncs as soon as it can. Having reeld do the same compares them at equal latency.
    const std::string config = name == "reeld_no_wait" ? "service.sync_interval_ms = 0" : "";
    const TemporaryDirectory files;
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<LoadTarget> target,
                          name == "redis"
                              ? LoadTarget::StartRedis(encoded, files / name)
                              : LoadTarget::StartReeld(encoded, files / name, {.config = config}));
    REEL_ASSIGN_OR_RETURN(Figures figures, MeasureIngest(encoded, *target, flags));
    table.emplace_back(name, std::move(figures));
  }
  Print(table, flags.json);
  return absl::OkStatus();
}

}  // namespace

void AddIngest(Command& program) {
  const auto flags = std::make_shared<IngestFlags>();
  Command verb = program.Subcommand("ingest", "Record many live matches, beside Redis");
  flags->shape.AddTo(verb);
  verb.Add("--chunk-bytes", "N", flags->chunk_bytes, "Make every chunk this large")
      .Between(0, 30'000);
  verb.Flag("--kill-cams", flags->shape.kill_cams,
            "Fetch a kill cam for every death, from reeld alone");
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench ingest --matches 500 --each 10",
                 "reel-bench ingest --matches 2000 --each 10 --kill-cams --seconds 600"});
  verb.Run([flags] { return Ingest(*flags); });
}

}  // namespace reel::bench
