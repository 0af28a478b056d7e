// What a kill cam costs, what matches take on disk, and what more of them change.
#include <random>

#include "cli/files/files.h"

#include "core/base/status.h"
#include "core/file/file_sink.h"
#include "core/remote/routes.h"
#include "reel/v1/catalog.pb.h"
#include "storage/db/database.h"
#include "tools/bench/bench.h"
#include "tools/bench/load_target.h"
#include "tools/bench/table.h"

namespace reel::bench {
namespace {

constexpr double kTapeSeconds = 60;

struct StoreFlags {
  std::vector<std::string> traces;
  int64_t matches = 1000;
  bool json = false;
};

// As fast as it will take them. `last_of` gives the last chunk that a match is to have.
absl::Status Fill(Served& served, size_t matches,
                  const std::function<size_t(size_t match)>& last_of) {
  REEL_ASSIGN_OR_RETURN(const size_t writer, served.JoinWriter());
  for (size_t match = 0; match < matches; ++match) {
    const Served::Piece piece{std::to_string(match), 0, last_of(match)};
    REEL_RETURN_IF_ERROR(served.Write(writer, {&piece, 1}, Seconds()));
    if (match % 16 == 0) REEL_RETURN_IF_ERROR(served.AwaitAnswers());
  }
  return served.AwaitAnswers();
}

// At a steady rate, each of a match that chance picks.
absl::StatusOr<Figures> FetchKillCams(const Tape& tape, Served& served, size_t matches) {
  constexpr int kRate = 2000;
  constexpr int kCount = 10 * kRate;
  std::vector<size_t> readers(50);
  for (size_t& reader : readers) {
    REEL_ASSIGN_OR_RETURN(reader, served.JoinReader());
  }
  std::mt19937 random(matches);
  const double before = served.server().cpu_seconds();
  const double start = Seconds();
  for (int i = 0; i < kCount; ++i) {
    const double due = start + static_cast<double>(i) / kRate;
    const size_t match = random() % matches;
    REEL_RETURN_IF_ERROR(served.ListenUntil(due));
    REEL_RETURN_IF_ERROR(served.AskKillCam(readers[i % readers.size()], std::to_string(match),
                                           tape.deaths[match % tape.deaths.size()], due));
  }
  REEL_RETURN_IF_ERROR(served.AwaitAnswers());
  Figures figures = {
      {"cpu_us_a_kill_cam", 1e6 * (served.server().cpu_seconds() - before) / kCount}};
  AddPercentiles(figures, "first_response", served.kill_cams_ms);
  return figures;
}

// Each match is live, and has just reached the end of its kill cam.
absl::Status KillCams(const StoreFlags& flags) {
  constexpr size_t kMatches = 500;
  REEL_ASSIGN_OR_RETURN(const Tape tape, Tape::OfArena(kTapeSeconds));
  const Scratch files;
  Table table;
  for (const std::string name : {"redis", "reeld"}) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Served> served,
                          name == "redis"
                              ? Served::StartRedis(tape, files / name)
                              : Served::StartReeld(tape, files / name, /*with_tokens=*/false));
    REEL_RETURN_IF_ERROR(Fill(*served, kMatches, [&](size_t match) {
      return tape.deaths[match % tape.deaths.size()].to;
    }));
    REEL_ASSIGN_OR_RETURN(Figures figures, FetchKillCams(tape, *served, kMatches));
    table.emplace_back(name, std::move(figures));
  }
  Print(table, flags.json);
  return absl::OkStatus();
}

// Gives the bytes that the store then takes.
absl::StatusOr<double> StoreAndCompact(const Tape& tape, const std::string& directory,
                                       size_t matches) {
  {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Served> served,
                          Served::StartReeld(tape, directory, /*with_tokens=*/false));
    REEL_RETURN_IF_ERROR(
        Fill(*served, matches, [&](size_t /*match*/) { return tape.chunks.size() - 1; }));
    served->server().Stop();
  }
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Database> database, Database::Open(directory, {}));
  REEL_RETURN_IF_ERROR(database->Compact("A", "~"));
  database->Close();
  double bytes = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(directory))
    bytes += file.is_regular_file() ? static_cast<double>(file.file_size()) : 0;
  return bytes;
}

absl::StatusOr<std::vector<double>> TimeListing(const std::string& address) {
  Crowd crowd;
  REEL_RETURN_IF_ERROR(crowd.Join(address, std::make_unique<Grpc>()));
  v1::ListMatchesRequest request;
  request.set_page_size(100);
  std::vector<double> times_ms(500);
  for (double& time_ms : times_ms) {
    const double start = Seconds();
    Grpc& grpc = crowd.at<Grpc>(0);
    grpc.Send(grpc.Open(routes::kListMatches, ""), request.SerializeAsString(), /*last=*/true);
    REEL_RETURN_IF_ERROR(crowd.Flush(0));
    while (grpc.open_calls() > 0) REEL_RETURN_IF_ERROR(crowd.Listen([](auto... /*message*/) {}));
    time_ms = 1000 * (Seconds() - start);
  }
  return times_ms;
}

absl::Status Catalog(const StoreFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const Tape tape, Tape::OfArena(kTapeSeconds));
  Table table;
  for (const int64_t matches : {flags.matches, 10 * flags.matches}) {
    const Scratch files;
    REEL_RETURN_IF_ERROR(StoreAndCompact(tape, files / "store", matches).status());
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Served> served,
                          Served::StartReeld(tape, files / "store", /*with_tokens=*/false));
    REEL_ASSIGN_OR_RETURN(Figures figures, FetchKillCams(tape, *served, matches));
    REEL_ASSIGN_OR_RETURN(const std::vector<double> listing_ms,
                          TimeListing(served->server().address()));
    AddPercentiles(figures, "page_of_100", listing_ms);
    figures.emplace_back("peak_mb", static_cast<double>(served->server().peak_bytes()) / 1e6);
    table.emplace_back(fmt::format("{} matches", matches), std::move(figures));
  }
  Print(table, flags.json);
  return absl::OkStatus();
}

absl::StatusOr<Tape> TapeOfTrace(const std::string& path) {
  REEL_ASSIGN_OR_RETURN(const FileSteps steps, OpenFileSteps(path));
  REEL_ASSIGN_OR_RETURN(std::string bytes, ToBytes(*steps.reader));
  return Tape::OfFile(bytes);
}

absl::Status Disk(const StoreFlags& flags) {
  constexpr size_t kCopies = 50;
  std::vector<std::string> names = flags.traces;
  names.insert(names.begin(), "");
  Figures figures;
  for (const std::string& name : names) {
    REEL_ASSIGN_OR_RETURN(const Tape tape,
                          name.empty() ? Tape::OfArena(2 * kTapeSeconds) : TapeOfTrace(name));
    const Scratch files;
    REEL_ASSIGN_OR_RETURN(const double bytes, StoreAndCompact(tape, files / "store", kCopies));
    figures.emplace_back(name.empty() ? "arena" : DefaultMatchId(name),
                         bytes / static_cast<double>(kCopies * tape.file_bytes));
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
  catalog.Add("--matches", "N", flags->matches, "In the smaller store").Between(100, 10'000);
  disk.Add("TRACE", "", flags->traces, "Matches to store, beside one of Arena");
  for (Command* verb : {&kill_cams, &catalog, &disk})
    verb->Flag("--json", flags->json, "Print one JSON value");
  kill_cams.Examples({"reel-bench killcam"});
  catalog.Examples({"reel-bench catalog --matches 5000"});
  disk.Examples({"reel-bench disk traces/*.jsonl.zst"});
  kill_cams.Run([flags] { return KillCams(*flags); });
  catalog.Run([flags] { return Catalog(*flags); });
  disk.Run([flags] { return Disk(*flags); });
}

}  // namespace reel::bench
