// What a kill cam costs, what matches take on disk, and what more of them change.
#include "cli/files/files.h"
#include "core/base/status.h"
#include "core/remote/routes.h"
#include "reel/v1/catalog.pb.h"
#include "storage/db/database.h"
#include "tools/bench/bench.h"
#include "tools/bench/grpc_protocol.h"
#include "tools/bench/kill_cam_load.h"
#include "tools/bench/live_load.h"
#include "tools/bench/table.h"

namespace reel::bench {
namespace {

constexpr double kEncodedSeconds = 60;
// A finished match has no cut kill cams, since they are dropped soon after it ends.
constexpr auto kUncut = EncodedMatch::KillCams::kShowEverything;

struct StoreFlags {
  std::vector<std::string> traces;
  int64_t matches = 1000;
  MatchChoice match;
  bool json = false;
};

// Each match is live, and has just reached the end of its kill cam.
absl::Status KillCams(const StoreFlags& flags) {
  constexpr size_t kMatches = 500;
  REEL_ASSIGN_OR_RETURN(const EncodedMatch encoded, flags.match.Encode(kEncodedSeconds));
  if (encoded.deaths.empty()) return FailedPrecondition("no one dies in the match");
  const TemporaryDirectory files;
  Table table;
  for (const std::string name : {"redis", "reeld"}) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<LoadTarget> target,
                          name == "redis" ? LoadTarget::StartRedis(encoded, files / name)
                                          : LoadTarget::StartReeld(encoded, files / name, {}));
    REEL_RETURN_IF_ERROR(FillToKillCams(encoded, *target, kMatches));
    REEL_ASSIGN_OR_RETURN(Figures figures, FetchKillCams(encoded, *target, kMatches));
    table.emplace_back(name, std::move(figures));
  }
  Print(table, flags.json);
  return absl::OkStatus();
}

// Gives the bytes that the store then takes.
absl::StatusOr<double> StoreAndCompact(const EncodedMatch& encoded, const std::string& directory,
                                       size_t matches) {
  {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<LoadTarget> target,
                          LoadTarget::StartReeld(encoded, directory, {.with_tokens = false}));
    REEL_RETURN_IF_ERROR(
        Fill(*target, matches, [&](size_t /*match*/) { return encoded.records.size() - 1; }));
    target->server().Stop();
  }
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Database> database, Database::Open(directory, {}));
  REEL_RETURN_IF_ERROR(database->Compact("A", "~"));  // Every key is between these.
  database->Close();
  double bytes = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(directory)) {
    if (file.is_regular_file()) bytes += static_cast<double>(file.file_size());
  }
  return bytes;
}

absl::StatusOr<std::vector<double>> TimeListing(const std::string& address) {
  ClientPool clients;
  REEL_RETURN_IF_ERROR(clients.Add(address, std::make_unique<GrpcProtocol>()));
  v1::ListMatchesRequest request;
  request.set_page_size(100);
  std::vector<double> times_ms(500);
  for (double& time_ms : times_ms) {
    const double start = Seconds();
    GrpcProtocol& grpc = clients.at<GrpcProtocol>(0);
    const uint32_t call = grpc.StartCall(routes::kListMatches, /*token=*/"");
    grpc.Send(call, request.SerializeAsString(), /*last=*/true);
    REEL_RETURN_IF_ERROR(clients.Flush(0));
    while (grpc.open_calls() > 0) REEL_RETURN_IF_ERROR(clients.Poll([](auto... /*message*/) {}));
    time_ms = 1000 * (Seconds() - start);
  }
  return times_ms;
}

absl::Status Catalog(const StoreFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const EncodedMatch encoded, EncodedMatch::OfArena(kEncodedSeconds, kUncut));
  Table table;
  for (const int64_t matches : {flags.matches, 10 * flags.matches}) {
    const TemporaryDirectory files;
    REEL_RETURN_IF_ERROR(StoreAndCompact(encoded, files / "store", matches).status());
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<LoadTarget> target,
                          LoadTarget::StartReeld(encoded, files / "store", {.with_tokens = false}));
    REEL_ASSIGN_OR_RETURN(Figures figures, FetchKillCams(encoded, *target, matches));
    REEL_ASSIGN_OR_RETURN(const std::vector<double> listing_ms,
                          TimeListing(target->server().address()));
    AddPercentiles(figures, "page_of_100", listing_ms);
    figures.emplace_back("peak_mb", static_cast<double>(target->server().peak_bytes()) / 1e6);
    table.emplace_back(fmt::format("{} matches", matches), std::move(figures));
  }
  Print(table, flags.json);
  return absl::OkStatus();
}

absl::Status Disk(const StoreFlags& flags) {
  constexpr size_t kCopies = 50;
  std::vector<std::string> names = flags.traces;
  names.insert(names.begin(), "");  // This stands for a match of Arena.
  Figures figures;
  for (const std::string& name : names) {
    REEL_ASSIGN_OR_RETURN(const EncodedMatch encoded,
                          name.empty() ? EncodedMatch::OfArena(2 * kEncodedSeconds, kUncut)
                                       : EncodedMatch::OfFile(name, kUncut));
    const TemporaryDirectory files;
    REEL_ASSIGN_OR_RETURN(const double bytes, StoreAndCompact(encoded, files / "store", kCopies));
    figures.emplace_back(name.empty() ? "arena" : DefaultMatchId(name),
                         bytes / static_cast<double>(kCopies * encoded.file_bytes));
  }
  Print({{"times the file", figures}}, flags.json);
  return absl::OkStatus();
}

}  // namespace

void AddStore(Command& program) {
  const auto flags = std::make_shared<StoreFlags>();
  Command kill_cams = program.Subcommand("killcam", "Serve kill cams, beside Redis");
  Command catalog =
      program.Subcommand("catalog", "List and serve from a store, and from one ten times as large");
  Command disk =
      program.Subcommand("disk", "Weigh a compacted store against its matches' .reel files");
  flags->match.AddTo(kill_cams);
  catalog.Add("--matches", "N", flags->matches, "In the smaller store").Between(100, 10'000);
  disk.Add("TRACE", "", flags->traces, "Matches to store, beside one of Arena");
  for (Command* verb : {&kill_cams, &catalog, &disk}) {
    verb->Flag("--json", flags->json, "Print one JSON value");
  }
  kill_cams.Examples({"reel-bench killcam"});
  catalog.Examples({"reel-bench catalog --matches 5000"});
  disk.Examples({"reel-bench disk traces/*.jsonl.zst"});
  kill_cams.Run([flags] { return KillCams(*flags); });
  catalog.Run([flags] { return Catalog(*flags); });
  disk.Run([flags] { return Disk(*flags); });
}

}  // namespace reel::bench
