#include <cmath>
#include <map>
#include <thread>

#include "nlohmann/json.hpp"

#include "cli/files/files.h"
#include "core/base/compress.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/clip_reader.h"
#include "core/file/file_sink.h"
#include "reel/file.h"
#include "tools/bench/bench.h"
#include "tools/bench/peer.h"

namespace reel::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kSeeks = 101;

struct CodecFlags {
  std::vector<std::string> traces;
  int64_t rounds = 9;
  bool json = false;
};

struct LoadedMatch {
  MatchHeader header;
  std::vector<Step> steps;  // Of the main track only.
};

// Decodes a whole match into the frame, and calls the function after each tick.
using Decoder = std::function<absl::Status(Frame&, const std::function<void()>& on_frame)>;

absl::StatusOr<LoadedMatch> LoadMatch(const std::string& path) {
  REEL_ASSIGN_OR_RETURN(const FileSteps file, OpenFileSteps(path));
  LoadedMatch match{file.reader->header()};
  Step step;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const bool more, file.reader->Next(step));
    if (!more) break;
    step.tracks.resize(1);
    step.tracks[kMainTrack].Quantise(match.header.schema);  // So that the peer has the same values.
    match.steps.push_back(step);
  }
  if (match.steps.empty()) return InvalidArgument("{}: it has no ticks", path);
  return match;
}

// Makes the calls that a game would, one for each change.
absl::Status CommitStep(const Step& step, Recorder& recorder) {
  const Delta& from = step.tracks[kMainTrack];
  Delta& to = recorder.On(kMainTrack);
  if (from.keyframe()) to.MakeKeyframe();
  for (const Delta::Change& change : from.changes()) {
    using enum Delta::Op;
    if (change.op == kSetWord) to.SetWord(change.entity, change.field, change.word);
    if (change.op == kSetBlob) to.SetBlob(change.entity, change.field, from.blob(change));
    if (change.op == kAdd) to.Add(change.entity, change.field.component);
    if (change.op == kDrop) to.Drop(change.entity, change.field.component);
    if (change.op == kSpawn) to.Spawn(change.entity);
    if (change.op == kRestate) to.Restate(change.entity);
    if (change.op == kRemove) to.Remove(change.entity);
  }
  for (const Event& event : from.events()) to.Emit(event);
  return recorder.Commit(step.tick);
}

// A pause between ticks lets the recorder's thread fall asleep, so the cost of waking it is
// counted.
absl::StatusOr<std::string> Record(const LoadedMatch& match, Json& result) {
  std::string bytes;
  std::vector<double> ticks;
  const double before = OtherThreadsSeconds();
  Recorder recorder(match.header, NewMemorySink(bytes), {.writer = 0});
  for (const Step& step : match.steps) {
    const double start = Seconds();
    REEL_RETURN_IF_ERROR(CommitStep(step, recorder));
    ticks.push_back(1e6 * (Seconds() - start));
    REEL_RETURN_IF_ERROR(recorder.WaitForRoom());
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  recorder.End();
  REEL_RETURN_IF_ERROR(recorder.Flush());
  result["game_thread_us"] = Percentile(ticks, 50);
  result["game_thread_p99_us"] = Percentile(ticks, 99);
  result["encode_us"] = 1e6 * (OtherThreadsSeconds() - before) / static_cast<double>(ticks.size());
  return bytes;
}

absl::Status Decode(Source& file, const ReadRequest& request, Frame& frame,
                    const std::function<void()>& on_frame) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                        ClipReader::Open(file.Read(request)));
  Step step;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
    if (!more) return absl::OkStatus();
    REEL_RETURN_IF_ERROR(frame.Apply(step.tick, step.tracks[kMainTrack]));
    on_frame();
  }
}

// Fails unless every frame comes out as it went in, with its events.
absl::Status CheckEveryFrame(const LoadedMatch& match, const Decoder& decode) {
  Frame expected(match.header.schema);
  Frame decoded(match.header.schema);
  auto step = match.steps.begin();
  bool all_agree = true;
  REEL_RETURN_IF_ERROR(decode(decoded, [&] {
    all_agree = all_agree && step != match.steps.end() &&
                expected.Apply(step->tick, step->tracks[kMainTrack]).ok() &&
                decoded.tick() == expected.tick() && decoded.events() == expected.events() &&
                Compare(decoded, expected).empty();
    if (all_agree) ++step;
  }));
  if (all_agree && step == match.steps.end()) return absl::OkStatus();
  return DataLoss("frame {} of {} does not decode to what was encoded", step - match.steps.begin(),
                  match.header.id);
}

absl::StatusOr<double> MillisecondsToDecode(const LoadedMatch& match, const Decoder& decode) {
  Frame frame(match.header.schema);
  const double start = Seconds();
  REEL_RETURN_IF_ERROR(decode(frame, [] {}));
  return 1e3 * (Seconds() - start);
}

// Gives the median milliseconds that a kill cam pays before its first frame: for the header, a
// baseline, and half a window on average.
absl::StatusOr<double> TimeColdSeeks(const LoadedMatch& match, Source& file) {
  std::vector<double> times_ms;
  for (size_t i = 0; i < kSeeks; ++i) {
    const Tick tick = match.steps[match.steps.size() * i / kSeeks].tick;
    Frame frame(match.header.schema);
    const double start = Seconds();
    REEL_RETURN_IF_ERROR(Decode(file, {.from = tick, .to = tick}, frame, [] {}));
    times_ms.push_back(1e3 * (Seconds() - start));
  }
  return Percentile(times_ms, 50);
}

// Adds the peer's sizes to the result, under keys that start with `name`. Gives its windows under
// zstd 3.
std::vector<std::string> CompressPeer(const LoadedMatch& match, PeerNumbers numbers,
                                      const std::string& name, Json& result) {
  std::vector<std::string> windows = EncodePeer(match.header, match.steps, numbers);
  size_t zstd3_bytes = 0;
  size_t zstd19_bytes = 0;
  for (std::string& window : windows) {
    zstd19_bytes += Compress(window, 19).size();
    window = Compress(window, 3);
    zstd3_bytes += window.size();
  }
  result[name + "_zstd3_bytes"] = zstd3_bytes;
  result[name + "_zstd19_bytes"] = zstd19_bytes;
  return windows;
}

absl::StatusOr<Json> MeasureCodec(const std::string& path, int64_t rounds) {
  using enum PeerNumbers;
  REEL_ASSIGN_OR_RETURN(const LoadedMatch match, LoadMatch(path));
  Json result = {{"match", match.header.id}};
  REEL_ASSIGN_OR_RETURN(const std::string bytes, Record(match, result));
  result["bytes"] = bytes.size();
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> file, OpenBytes(bytes, path));
  const std::vector<std::string> values = CompressPeer(match, kValues, "peer", result);
  const std::vector<std::string> differences =
      CompressPeer(match, kDifferences, "difference_peer", result);

  const std::map<std::string, Decoder> decoders = {
      {"decode_ms", std::bind_front(Decode, std::ref(*file), ReadRequest())},
      {"peer_decode_ms", std::bind_front(DecodePeer, std::span(values), kValues)},
      {"difference_peer_decode_ms",
       std::bind_front(DecodePeer, std::span(differences), kDifferences)}};
  for (const auto& [key, decode] : decoders) REEL_RETURN_IF_ERROR(CheckEveryFrame(match, decode));
  // They take turns, so that whatever else the machine is doing falls on all of them.
  std::map<std::string, std::vector<double>> times_ms;
  for (int64_t round = 0; round < rounds; ++round) {
    for (const auto& [key, decode] : decoders) {
      REEL_ASSIGN_OR_RETURN(times_ms[key].emplace_back(), MillisecondsToDecode(match, decode));
    }
  }
  for (const auto& [key, times] : times_ms) {
    result[key] = Percentile(times, 50) / static_cast<double>(values.size());
  }

  REEL_ASSIGN_OR_RETURN(result["cold_seek_ms"], TimeColdSeeks(match, *file));
  return result;
}

double Ratio(const Json& result, const char* over, const char* under) {
  return result[over].get<double>() / result[under].get<double>();
}

// The geometric mean of the peer's size over Reel's.
double MeanRatio(const Json& results, const char* peer) {
  double log_sum = 0;
  for (const Json& row : results) log_sum += std::log(Ratio(row, peer, "bytes"));
  return std::exp(log_sum / static_cast<double>(results.size()));
}

void PrintTable(const Json& results) {
  constexpr const char* kRow = "{:<20}{:>10}{:>18}{:>18}{:>18}{:>11}{:>16}{:>11}{:>11}{:>13}\n";
  fmt::print(kRow, "", ".reel", "differences", "differences", "values", "decode,", "differences',",
             "cold", "encode,", "game thread,");
  fmt::print(kRow, "match", "bytes", "+ zstd 3", "+ zstd 19", "+ zstd 3", "ms/window", "ms/window",
             "seek, ms", "us/tick", "us p50/p99");
  for (const Json& row : results) {
    const auto times = [&](const char* key) {
      return fmt::format("{} ({:.2f}x)", row[key].get<size_t>(), Ratio(row, key, "bytes"));
    };
    const auto fixed = [&](const char* key) {
      return fmt::format("{:.2f}", row[key].get<double>());
    };
    fmt::print(kRow, Printable(row["match"].get<std::string>()), row["bytes"].get<size_t>(),
               times("difference_peer_zstd3_bytes"), times("difference_peer_zstd19_bytes"),
               times("peer_zstd3_bytes"), fixed("decode_ms"),
               fmt::format("{} (1/{:.2f})", fixed("difference_peer_decode_ms"),
                           Ratio(row, "decode_ms", "difference_peer_decode_ms")),
               fixed("cold_seek_ms"), fixed("encode_us"),
               fmt::format("{:.1f}/{:.0f}", row["game_thread_us"].get<double>(),
                           row["game_thread_p99_us"].get<double>()));
  }
  fmt::print(
      "By the geometric mean, Reel is {:.2f} times smaller than differences under zstd 3, {:.2f} "
      "under zstd 19, and {:.2f} than values under zstd 3.\n",
      MeanRatio(results, "difference_peer_zstd3_bytes"),
      MeanRatio(results, "difference_peer_zstd19_bytes"), MeanRatio(results, "peer_zstd3_bytes"));
}

absl::Status RunCodec(const CodecFlags& flags) {
  Json results = Json::array();
  for (const std::string& trace : flags.traces) {
    REEL_ASSIGN_OR_RETURN(results.emplace_back(), MeasureCodec(trace, flags.rounds));
  }
  if (flags.json) {
    fmt::print("{}\n", results.dump());
  } else {
    PrintTable(results);
  }
  return absl::OkStatus();
}

}  // namespace

void AddCodec(Command& program) {
  const auto flags = std::make_shared<CodecFlags>();
  Command verb = program.Subcommand("codec", "Size and speed, beside protobuf deltas under zstd");
  verb.Add("TRACES", "", flags->traces, "Traces or .reel files").Required();
  verb.Add("--rounds", "N", flags->rounds, "How often to decode each; the median is given")
      .Between(1, 1000);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench codec traces/*.jsonl.zst"});
  verb.Run([flags] { return RunCodec(*flags); });
}

}  // namespace reel::bench
