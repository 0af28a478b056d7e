// What a page of matches costs in a small catalog, and in one a hundred times as large.
#include <deque>
#include <functional>
#include <random>

#include "core/base/status.h"
#include "reel/client.h"
#include "reel/recorder.h"
#include "tools/bench/bench.h"
#include "tools/bench/server_process.h"
#include "tools/bench/table.h"

namespace reel::bench {
namespace {

// Every query but the last has enough matches to fill this in both catalogs.
constexpr size_t kFoundPerPage = 20;
constexpr int64_t kPlayersPerMatch = 10;
constexpr int64_t kMatchesPerPlayer = 25;
constexpr int64_t kSeasonMs = int64_t{90} * 86'400'000;

struct FindFlags {
  int64_t matches = 1000;
  std::string directory;
  bool json = false;
};

std::string AccountOf(int64_t player) { return fmt::format("acct-{:07}", player); }

std::string NameOf(int64_t player) {
  static constexpr std::array kSyllables = {"ka", "zo", "mir", "the", "lu", "ван", "dor", "é"};
  std::mt19937_64 random(player);
  std::string name;
  for (int i = 0; i < 4; ++i) name += kSyllables[random() % kSyllables.size()];
  return fmt::format("{}{}", name, player);
}

// A season of matches of ten players. More matches mean more players, as they would for a game.
class Season {
 public:
  explicit Season(int64_t matches) : matches_(matches) {}

  int64_t matches() const { return matches_; }
  int64_t players() const { return matches_ * kPlayersPerMatch / kMatchesPerPlayer; }

  absl::Status Record(Service& service) const {
    constexpr size_t kRecordersAtOnce = 200;
    std::deque<Recorder> recorders;
    for (int64_t match = 0; match < matches_; ++match) {
      REEL_RETURN_IF_ERROR(Play(match, recorders.emplace_back(Header(match), service.NewSink())));
      const size_t kept = match + 1 < matches_ ? kRecordersAtOnce : 0;
      for (; recorders.size() > kept; recorders.pop_front()) {
        REEL_RETURN_IF_ERROR(recorders.front().Flush());
      }
    }
    return absl::OkStatus();
  }

 private:
  MatchHeader Header(int64_t match) const {
    std::mt19937_64 random(match);
    MatchHeader header{.id = fmt::format("{:016x}", random()),
                       .game = "breach",
                       .map = fmt::format("map-{}", random() % 8),
                       .start_ms = 1 + match * (kSeasonMs / matches_),
                       .tick_rate = 20,
                       .schema = schema_};
    header.tags["queue"] = random() % 3 == 0 ? "ranked" : "casual";
    if (match % (matches_ / kMatchesPerPlayer) == 0) header.private_tags["reported"] = "yes";
    return header;
  }

  absl::Status Play(int64_t match, Recorder& recorder) const {
    for (int64_t place = 0; place < kPlayersPerMatch; ++place) {
      const int64_t player = (match * kPlayersPerMatch + place) % players();
      recorder.Set(place + 1, id_, AccountOf(player));
      recorder.Set(place + 1, name_, NameOf(player));
    }
    REEL_RETURN_IF_ERROR(recorder.Commit(0));
    recorder.End();
    return absl::OkStatus();
  }

  const int64_t matches_;
  Schema schema_;
  const Field<std::string> id_ = schema_.Add<std::string>("player", "id", {.role = Role::kPlayer});
  const Field<std::string> name_ =
      schema_.Add<std::string>("player", "name", {.role = Role::kName});
};

// It is given a player who was picked at random.
using QueryMaker = std::function<MatchQuery(int64_t player)>;

std::vector<std::pair<std::string, QueryMaker>> CatalogQueries() {
  const auto always = [](const MatchQuery& query) {
    return [query](int64_t /*player*/) { return query; };
  };
  const Tags ranked = {{"queue", "ranked"}};
  return {
      {"newest", always({})},
      {"player", [](int64_t player) { return MatchQuery{.player = AccountOf(player)}; }},
      {"rare_tag", always({.tags = {{"reported", "yes"}}})},
      {"game_map_and_tag", always({.tags = ranked, .game = "breach", .map = "map-3"})},
      {"time", always({.since_ms = kSeasonMs / 10, .until_ms = kSeasonMs / 5})},
      {"name", [](int64_t player) { return MatchQuery{.search = NameOf(player)}; }},
      {"name_and_game",
       [](int64_t player) { return MatchQuery{.search = "BREACH " + NameOf(player)}; }},
      {"common_part_of_names", always({.search = "MIRВАН"})},
      {"absent_word", always({.search = "nobody"})},
  };
}

// The time until a page is full or there is no more, however many calls that takes.
absl::StatusOr<double> TimePage(Service& service, MatchQuery query) {
  const double start = Seconds();
  size_t found = 0;
  do {
    query.page_size = kFoundPerPage - found;
    REEL_ASSIGN_OR_RETURN(const MatchPage page, service.List(query));
    found += page.matches.size();
    query.page_token = page.next;
  } while (found < kFoundPerPage && !query.page_token.empty());
  if (found != 0 && found != kFoundPerPage) return DataLoss("a page had {} matches", found);
  return 1000 * (Seconds() - start);
}

struct ServedSeason {
  Season season;
  std::unique_ptr<ServerProcess> server;
  std::unique_ptr<Service> client;
};

// The service is started again once it has the matches, so that they are read from its tables.
absl::Status Serve(ServedSeason& served, const std::string& directory) {
  const auto start = [&]() -> absl::Status {
    REEL_ASSIGN_OR_RETURN(served.server,
                          ServerProcess::Start({"reeld", "--data", directory, "--listen",
                                                "127.0.0.1:0", "--http", "127.0.0.1:0"},
                                               "grpc="));
    served.client = Connect(served.server->address());
    return absl::OkStatus();
  };
  if (!std::filesystem::exists(directory)) {
    REEL_RETURN_IF_ERROR(start());
    REEL_RETURN_IF_ERROR(served.season.Record(*served.client));
    served.server->Stop();
  }
  return start();
}

absl::Status Find(const FindFlags& flags) {
  constexpr int kRounds = 300;
  const TemporaryDirectory files;
  std::array<ServedSeason, 2> seasons = {{{Season(flags.matches)}, {Season(100 * flags.matches)}}};
  const std::string home = flags.directory.empty() ? files / "stores" : flags.directory;
  for (ServedSeason& served : seasons) {
    REEL_RETURN_IF_ERROR(Serve(served, fmt::format("{}/{}", home, served.season.matches())));
  }

  Table table = {{fmt::format("{}, ms", flags.matches), {}},
                 {fmt::format("{}, ms", 100 * flags.matches), {}},
                 {"ratio", {}}};
  std::mt19937_64 random(1);
  for (const auto& [name, make_query] : CatalogQueries()) {
    std::array<std::vector<double>, 2> times_ms;
    for (int round = 0; round < 2 * kRounds; ++round) {
      const ServedSeason& served = seasons[round % 2];
      const auto player = static_cast<int64_t>(random() % served.season.players());
      REEL_ASSIGN_OR_RETURN(times_ms[round % 2].emplace_back(),
                            TimePage(*served.client, make_query(player)));
    }
    const double small_ms = Percentile(times_ms[0], 50);
    const double large_ms = Percentile(times_ms[1], 50);
    table[0].second.emplace_back(name, small_ms);
    table[1].second.emplace_back(name, large_ms);
    table[2].second.emplace_back(name, large_ms / small_ms);
  }
  Print(table, flags.json);
  return absl::OkStatus();
}

}  // namespace

void AddFind(Command& program) {
  const auto flags = std::make_shared<FindFlags>();
  Command find =
      program.Subcommand("find", "Find matches in a catalog, and in one a hundred times as large");
  find.Add("--matches", "N", flags->matches, "In the smaller catalog").Between(1000, 10'000);
  find.Add("--keep", "DIR", flags->directory, "Keep the stores here, or use those that are here");
  find.Flag("--json", flags->json, "Print one JSON value");
  find.Examples({"reel-bench find"});
  find.Run([flags] { return Find(*flags); });
}

}  // namespace reel::bench
