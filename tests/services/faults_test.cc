// Recorders, viewers and a node on a real RocksDB, with no threads between them, taken through
// faults in an order that a seed decides. The model is the tape: the store must always hold a
// prefix of it, no shorter than what has been acknowledged or watched.
#include <deque>
#include <list>

#include "core/match/outbox.h"
#include "core/match/run.h"
#include "services/intake.h"
#include "services/viewer.h"
#include "tests/support/checks.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

constexpr Tick kLastTick = 449;

const std::vector<Chunk>& TapedChunks() {
  static const std::vector<Chunk> chunks = [] {
    Tape tape;
    duel.Record(tape.NewSink(), {0, kLastTick}, {Duel::Kill(7), Duel::Kill(210), Duel::Kill(440)});
    return tape.chunks;
  }();
  return chunks;
}

void Demand(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

// Follows a match, and after a break asks again from where it was.
class Follower {
 public:
  void Connect(Node& node, const std::string& match, bool follow) {
    Disconnect();
    caller_.emplace(node, Grant{Scope::kAdmin}, [] {});
    v1::ReadRequest request;
    request.set_match(match);
    request.set_follow(follow);
    if (seen_ > 0) request.set_from_tick(TapedChunks()[seen_ - 1].envelope.first_tick);
    if (auto reply = View(*caller_, request); reply.ok()) reply_ = *std::move(reply);
    resent_ = true;
  }

  void Disconnect() {
    reply_.reset();
    caller_.reset();
  }

  // Gives whether there was a message.
  bool Poll() {
    const Reply::Turn turn =
        reply_ != nullptr ? reply_->Poll().value_or(Reply::Turn{.last = true}) : Reply::Turn();
    if (turn.last) Disconnect();
    v1::ReadResponse response;
    if (turn.message == nullptr || !response.ParseFromString(*turn.message)) return false;
    Demand(response.damage().empty(), "a viewer was told of damage");
    std::vector<Chunk> chunks;
    for (const v1::Run& run : response.runs()) Must(UnpackRun(run, chunks));
    for (Chunk& chunk : chunks) {
      resent_ = resent_ && chunk.envelope.number < seen_;
      if (resent_) continue;
      chunk.envelope.received_ms = 0;
      Demand(seen_ < TapedChunks().size() && chunk == TapedChunks()[seen_],
             "a chunk came twice, out of order or changed");
      ++seen_;
    }
    return true;
  }

  bool connected() const { return reply_ != nullptr; }
  size_t seen() const { return seen_; }

 private:
  std::optional<Caller> caller_;
  std::unique_ptr<Reply> reply_;
  size_t seen_ = 0;
  bool resent_ = false;  // A new call starts with the window that it is in.
};

// Messages wait here for as long as chance has it.
struct Wire {
  explicit Wire(Node& node) : intake(node, {Scope::kAdmin}) {}

  Intake intake;
  std::deque<v1::RecordRequest> requests;
  std::deque<v1::RecordResponse> responses;
};

// A game server with two matches on one stream.
class GameServer final : public RecordChannel {
 public:
  struct Match {
    std::string id;
    std::unique_ptr<ChunkSink> sink;
    size_t written = 0;
    size_t acknowledged = 0;
    Follower viewer;
  };

  explicit GameServer(const std::string& name) {
    for (const char* suffix : {"-a", "-b"}) {
      Match& match =
          matches.emplace_back(name + suffix, NewRecordSink({std::shared_ptr<void>(), this}));
      match.sink->Claim(duel.Header(match.id), 1, 0);
    }
  }

  void Send(SharedRecord record, Settled settled) override {
    Match& match = *std::ranges::find(matches, record->match(), &Match::id);
    outbox.Add(record, [&match, record, settled = std::move(settled)](const absl::Status& verdict) {
      Must(verdict);
      // A baseline is read only with its first window, so it counts along with that.
      if (record->has_chunks() && !record->chunks().is_baseline())
        match.acknowledged = record->chunks().first_number() + 1;
      settled(verdict);
    });
  }

  std::list<Match> matches;
  Outbox outbox;
  Wire* wire = nullptr;
};

class Trial {
 public:
  Trial(uint64_t seed, bool skip_syncs) : random_(seed) {
    if (skip_syncs) disk_.SkipSyncs();
    servers_.emplace_back("one");
    servers_.emplace_back("two");
    Start();
  }

  ~Trial() { Stop(); }

  void Run() {
    for (int step = 0; step < 500; ++step) {
      if (Chance(4)) Fault();
      Advance();
    }
    disk_.SetFull(false);
    for (int step = 0; !Finished(); ++step) {
      Demand(step < 5000, "it did not recover once the faults had stopped");
      Advance();
    }
    Restart(Ending::kPowerLoss);
    Check();
    for (GameServer::Match* match : Matches()) {
      const v1::Summary summary = Must(Must(node_->StoreOf(match->id)->View(match->id))->Summary());
      Demand(summary.state() == v1::Summary::STATE_COMPLETE && summary.gaps().empty(),
             "an acknowledged end is lost");
    }
  }

 private:
  enum class Ending { kClean, kKill, kPowerLoss };

  bool Chance(unsigned percent) { return random_() % 100 < percent; }

  std::vector<GameServer::Match*> Matches() {
    std::vector<GameServer::Match*> all;
    for (GameServer& server : servers_) {
      for (GameServer::Match& match : server.matches) all.push_back(&match);
    }
    return all;
  }

  void Fault() {
    const uint64_t kind = random_() % 20;
    // A wire that its writer has given up on still delivers what is in it, so those records come
    // twice.
    if (kind < 8) (Chance(50) ? servers_.front() : servers_.back()).wire = nullptr;
    if (kind < 3 && !wires_.empty())
      Cut(*std::next(wires_.begin(), static_cast<int>(random_() % wires_.size())));
    if (kind == 8 || kind == 9) disk_.SetFull(true);
    if (kind >= 10 && kind < 15) disk_.SetFull(false);
    if (kind == 15) now_ms_ += 40'000;  // Matches are abandoned, and sealed.
    if (kind > 15)
      Restart(kind == 16 ? Ending::kClean : kind == 17 ? Ending::kKill : Ending::kPowerLoss);
  }

  void Cut(Wire& wire) {
    wire.requests.clear();
    for (GameServer& server : servers_) {
      if (server.wire == &wire) server.wire = nullptr;
    }
  }

  void Advance() {
    now_ms_ += static_cast<int64_t>(random_() % 100);
    for (GameServer::Match* match : Matches()) Play(*match);
    if (node_ == nullptr) return Start();
    for (GameServer& server : servers_) Talk(server);
    for (Wire& wire : wires_) {
      for (; !wire.requests.empty() && wire.intake.has_room() && Chance(60);
           wire.requests.pop_front())
        wire.intake.Take(wire.requests.front(), wire.requests.front().ByteSizeLong(), [] {});
    }
    if (Chance(60)) node_->Step();
    for (GameServer::Match* match : Matches()) {
      if (!match->viewer.connected() && Chance(20))
        match->viewer.Connect(*node_, match->id, /*follow=*/true);
      if (Chance(50)) match->viewer.Poll();
    }
  }

  void Play(GameServer::Match& match) {
    if (match.written == TapedChunks().size() || !Chance(50)) return;
    match.sink->Write(TapedChunks()[match.written]);
    if (++match.written == TapedChunks().size()) match.sink->End(kLastTick, {});
  }

  void Talk(GameServer& server) {
    if (server.wire == nullptr) {
      server.wire = &wires_.emplace_back(*node_);
      server.outbox.Restart();
    }
    Wire& wire = *server.wire;
    if (server.outbox.has_unsent() && Chance(70))
      wire.requests.push_back(server.outbox.NextRequest());
    if (std::optional<v1::RecordResponse> response = wire.intake.NextResponse())
      wire.responses.push_back(*std::move(response));
    for (; !wire.responses.empty() && Chance(60); wire.responses.pop_front())
      server.outbox.Settle(wire.responses.front());
    if (wire.intake.outcome() && Chance(30)) Cut(wire);
  }

  void Start() {
    // So little memory that RocksDB flushes as it goes, and the node is overloaded at times.
    const NodeOptions options{.config = {.memory_mb = 2},
                              .now_ms = [this] { return now_ms_; },
                              .disk = disk_.env(),
                              .threads = false};
    absl::StatusOr<std::unique_ptr<Node>> node = Node::Open(dir_ / "store", options);
    if (!absl::IsUnavailable(node.status())) node_ = Must(std::move(node));
  }

  void Stop() {
    for (GameServer::Match* match : Matches()) match->viewer.Disconnect();
    node_.reset();
    for (Wire& wire : wires_) Cut(wire);
    wires_.clear();
  }

  void Restart(Ending ending) {
    if (ending != Ending::kClean) disk_.Freeze();
    Stop();
    disk_.Thaw();
    if (ending == Ending::kPowerLoss) {
      disk_.LoseUnsynced(random_);
      // It is never synced, so it may or may not be there.
      if (Chance(50)) std::filesystem::remove(dir_ / "store/rocksdb/REACHED");
    }
    Start();
    if (node_ != nullptr) Check();
  }

  void Check() {
    for (GameServer::Match* match : Matches()) {
      Follower reader;
      for (reader.Connect(*node_, match->id, /*follow=*/false); reader.Poll();) {
      }
      Demand(reader.seen() >= match->acknowledged, "acknowledged chunks are lost");
      Demand(reader.seen() >= match->viewer.seen(), "chunks that were watched are lost");
      if (reader.seen() == 0) continue;
      const std::vector<Event> events =
          Must(Must(node_->StoreOf(match->id)->View(match->id))->Events());
      const Tick reached = TapedChunks()[reader.seen() - 1].envelope.last_tick;
      Demand(
          std::ssize(events) == std::ranges::count_if(std::array{7, 210, 440},
                                                      [&](Tick kill) { return kill <= reached; }),
          "the index disagrees with the chunks");
    }
  }

  bool Finished() {
    return std::ranges::all_of(Matches(), [](const GameServer::Match* match) {
      return match->sink->pending_bytes() == 0 && match->viewer.seen() == TapedChunks().size();
    });
  }

  std::mt19937_64 random_;
  const TempDir dir_;
  FaultyDisk disk_;
  int64_t now_ms_ = 1'000'000;
  std::list<GameServer> servers_;
  std::list<Wire> wires_;
  std::unique_ptr<Node> node_;
};

std::string WhatWentWrong(uint64_t seed, bool skip_syncs = false) {
  try {
    Trial(seed, skip_syncs).Run();
    return "";
  } catch (const std::runtime_error& failure) {
    return failure.what();
  }
}

class Faults : public testing::TestWithParam<uint64_t> {};

// REEL_SEED runs one seed, and REEL_SEEDS so many more or fewer in each of the four parts.
TEST_P(Faults, LoseNothingThatWasAcknowledged) {
  if (const char* one = std::getenv("REEL_SEED")) {
    ASSERT_EQ(WhatWentWrong(std::stoull(one)), "");
    return;
  }
  const char* count = std::getenv("REEL_SEEDS");
  for (uint64_t i = 0; i < (count != nullptr ? std::stoull(count) : 75); ++i) {
    const uint64_t seed = 4 * i + GetParam();
    ASSERT_EQ(WhatWentWrong(seed), "") << "with REEL_SEED=" << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Faults, testing::Range<uint64_t>(0, 4));

TEST(FaultTest, FailsWhenTheSyncIsTakenOut) {
  std::vector<std::string> failures;
  for (uint64_t seed = 0; seed < 10; ++seed)
    failures.push_back(WhatWentWrong(seed, /*skip_syncs=*/true));
  EXPECT_THAT(failures, testing::Each(testing::Not(IsEmpty())));
  EXPECT_THAT(failures, testing::Contains("acknowledged chunks are lost"));
}

}  // namespace
}  // namespace reel::test
