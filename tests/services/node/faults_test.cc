// Recorders, viewers and a node on a real RocksDB, with no threads between them, taken through
// faults in an order that a seed decides. The model is the tape: the store must always hold a
// prefix of it, no shorter than what has been acknowledged or watched. In the end it holds all of
// it, unless a game server has said that it lost the rest.
#include <deque>
#include <fstream>
#include <list>

#include "core/file/spool.h"
#include "core/model/run.h"
#include "core/remote/record_sink.h"
#include "core/remote/spool_import.h"
#include "services/ingest/record_session.h"
#include "services/read/match_viewer.h"
#include "services/routes/record_batch.h"
#include "tests/support/checks.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

constexpr Tick kLastTick = 449;
constexpr int64_t kDelayMs = 5000;

const std::vector<Chunk>& TapedChunks() {
  static const std::vector<Chunk> chunks = [] {
    Tape tape;
    duel.Record(tape.NewSink(), {0, kLastTick}, {Duel::Kill(7), Duel::Kill(210), Duel::Kill(440)});
    return tape.chunks;
  }();
  return chunks;
}

void Require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

// Follows a match, and after a break asks again from where it was.
class Follower {
 public:
  void Connect(Node& node, const std::string& match, bool follow,
               const Grant& grant = {Scope::kAdmin}) {
    Disconnect();
    context_.emplace(node, grant, [] {});
    v1::ReadRequest request;
    request.set_match(match);
    request.set_follow(follow);
    if (seen_ > 0) request.set_from_tick(TapedChunks()[seen_ - 1].envelope.first_tick);
    if (auto reply = StartRead(*context_, request); reply.ok()) reply_ = *std::move(reply);
    resent_ = true;
  }

  void Disconnect() {
    reply_.reset();
    context_.reset();
  }

  // Gives whether there was a message.
  bool Poll() {
    const Reply::Part part =
        reply_ != nullptr ? reply_->Poll().value_or(Reply::Part{.last = true}) : Reply::Part();
    if (part.last) Disconnect();
    v1::ReadResponse response;
    if (part.message == nullptr || !response.ParseFromString(*part.message)) return false;
    Require(response.damage().empty(), "a viewer was told of damage");
    std::vector<Chunk> chunks;
    for (const v1::Run& run : response.runs()) Must(UnpackRun(run, chunks));
    for (Chunk& chunk : chunks) {
      resent_ = resent_ && chunk.envelope.number < seen_;
      if (resent_) continue;
      chunk.envelope.received_ms = 0;
      Require(seen_ < TapedChunks().size() && chunk == TapedChunks()[seen_],
              "a chunk came twice, out of order or changed");
      ++seen_;
    }
    return true;
  }

  bool connected() const { return reply_ != nullptr; }
  size_t seen() const { return seen_; }

 private:
  std::optional<RequestContext> context_;
  std::unique_ptr<Reply> reply_;
  size_t seen_ = 0;
  bool resent_ = false;  // A new call starts with the window that it is in.
};

// The service's end of a Record stream, as one of the fronts has it.
class RecordFront {
 public:
  virtual ~RecordFront() = default;

  virtual bool has_room() const = 0;
  virtual void HandleRequest(const std::string& request) = 0;
  virtual std::optional<v1::RecordResponse> NextResponse() = 0;
  virtual bool has_ended() const = 0;
  virtual void BeforeNodeStops() {}
};

// As over gRPC, one session takes every request.
class StreamFront final : public RecordFront {
 public:
  explicit StreamFront(Node& node) : session_(node.NewRecordSession({Scope::kAdmin})) {}

  bool has_room() const override { return session_->has_room(); }
  void HandleRequest(const std::string& request) override {
    session_->HandleRequest(request, [] {});
  }
  std::optional<v1::RecordResponse> NextResponse() override { return session_->NextResponse(); }
  bool has_ended() const override { return session_->outcome().has_value(); }

 private:
  const std::unique_ptr<RecordSession> session_;
};

// As over HTTP, each request is a call of its own, which waits for the one before.
class BatchFront final : public RecordFront {
 public:
  explicit BatchFront(Node& node) : context_(std::in_place, node, Grant{Scope::kAdmin}, [] {}) {}

  bool has_room() const override { return reply_ == nullptr && !failed_; }
  void HandleRequest(const std::string& request) override {
    reply_ = Must(kRecordBatchRoute.start(*context_, request));
  }
  std::optional<v1::RecordResponse> NextResponse() override {
    if (reply_ == nullptr) return std::nullopt;
    const absl::StatusOr<Reply::Part> part = reply_->Poll();
    if (part.ok() && part->is_pending()) return std::nullopt;
    reply_.reset();
    failed_ = !part.ok();
    if (failed_) return std::nullopt;
    v1::RecordResponse response;
    Require(response.ParseFromString(*part->message), "an answer is malformed");
    settled_ += response.settled();
    response.set_settled(settled_);
    return response;
  }
  bool has_ended() const override { return failed_; }
  void BeforeNodeStops() override {
    reply_.reset();
    context_.reset();
  }

 private:
  std::optional<RequestContext> context_;
  std::unique_ptr<Reply> reply_;
  uint64_t settled_ = 0;
  bool failed_ = false;
};

// Messages wait here for as long as chance has it.
struct Wire {
  explicit Wire(std::unique_ptr<RecordFront> to) : front(std::move(to)) {}

  std::unique_ptr<RecordFront> front;
  std::vector<v1::Record> sent;
  size_t answered = 0;
  std::deque<v1::RecordRequest> requests;
  std::deque<v1::RecordResponse> responses;
};

// Gives the node each record at once, as a healthy connection would.
class DirectChannel final : public RecordChannel {
 public:
  explicit DirectChannel(Node& node) : node_(node) {}

  void OnRecordQueued() override {
    StartStream();
    const std::unique_ptr<RecordSession> session = node_.NewRecordSession({Scope::kAdmin});
    session->HandleRequest(NextRequest().SerializeAsString(), [] {});
    while (!session->outcome() && has_unanswered()) {
      node_.Step();
      if (const auto response = session->NextResponse()) HandleResponse(*response);
    }
    failure_.Update(session->outcome().value_or(absl::OkStatus()));
  }
  absl::Status connection_status() const override {
    return failure_.ok() ? failure_ : absl::AbortedError("it must start again");
  }

 private:
  Node& node_;
  absl::Status failure_;
};

// A game server with two matches on one stream.
class GameServer final : public RecordChannel {
 public:
  // When a chunk was written, in true time, and how many times the node had started by then.
  struct Writing {
    int64_t ms;
    int starts;
  };
  struct Match {
    std::string id;
    std::unique_ptr<ChunkSink> sink;  // Null once the server has exited.
    std::vector<Writing> written;
    size_t acknowledged = 0;
    bool said_lost = false;
    Follower viewer;
    Follower delayed_viewer;
  };

  GameServer(const std::string& name, std::filesystem::path directory, uint64_t spool_bytes)
      : spools(std::move(directory)) {
    for (const char* suffix : {"-a", "-b"}) {
      Match& match =
          matches.emplace_back(name + suffix, NewRecordSink({std::shared_ptr<void>(), this}));
      const auto warn = [&match](const absl::Status& error) {
        match.said_lost = match.said_lost || absl::IsDataLoss(error);
      };
      Must(match.sink->Allow({/*memory_bytes=*/100'000, spools, spool_bytes, warn}));
      match.sink->Claim(duel.Header(match.id), 1, 0);
    }
  }
  ~GameServer() override { Exit(); }

  // With no Flush. What it has not sent goes with it.
  void Exit() {
    exited = true;
    for (Match& match : matches) match.sink.reset();
    wire = nullptr;
  }

  // So that its exit does not wait for a node that only this thread can run.
  absl::Status connection_status() const override {
    return exited ? absl::CancelledError("it is exiting") : absl::OkStatus();
  }

  void OnRecordQueued() override {}

  void Send() {
    v1::RecordRequest request = NextRequest();
    wire->sent.insert(wire->sent.end(), request.records().begin(), request.records().end());
    wire->requests.push_back(std::move(request));
  }

  void Receive(const v1::RecordResponse& response) {
    Require(response.refusals().empty(), "a record was refused");
    for (; wire->answered < response.settled(); ++wire->answered) {
      const v1::Record& record = wire->sent[wire->answered];
      Match& match = *std::ranges::find(matches, record.match(), &Match::id);
      // A baseline is read only with its first window, so it counts along with that.
      if (record.has_chunks() && !record.chunks().is_baseline()) {
        match.acknowledged = record.chunks().first_number() + 1;
      }
    }
    HandleResponse(response);
  }

  const std::filesystem::path spools;
  bool spools_blocked = false;
  bool exited = false;
  std::list<Match> matches;
  Wire* wire = nullptr;
};

class Trial {
 public:
  Trial(uint64_t seed, bool skip_syncs) : random_(seed) {
    if (skip_syncs) disk_.SkipSyncs();
    for (const char* name : {"one", "two"}) {
      servers_.emplace_back(name, dir_ / name, Chance(50) ? 3000 : 1 << 30);
    }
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
      Require(step < 5000, "it did not recover once the faults had stopped");
      Advance();
      if (node_ != nullptr && node_->health().ok()) DeliverSpools();
    }
    Restart(Ending::kPowerLoss);
    Check();
    for (GameServer::Match* match : Matches()) {
      if (match->said_lost) continue;
      const v1::Summary summary = Must(Must(node_->StoreOf(match->id)->View(match->id))->Summary());
      Require(summary.state() == v1::Summary::STATE_COMPLETE && summary.gaps().empty(),
              "an end is lost");
    }
  }

 private:
  enum class Ending { kClean, kKill, kPowerLoss };

  bool Chance(unsigned percent) { return random_() % 100 < percent; }

  GameServer& RandomServer() { return Chance(50) ? servers_.front() : servers_.back(); }

  std::unique_ptr<RecordFront> RandomFront() {
    if (Chance(50)) return std::make_unique<StreamFront>(*node_);
    return std::make_unique<BatchFront>(*node_);
  }

  std::vector<GameServer::Match*> Matches() {
    std::vector<GameServer::Match*> all;
    for (GameServer& server : servers_) {
      for (GameServer::Match& match : server.matches) all.push_back(&match);
    }
    return all;
  }

  void Fault() {
    const uint64_t kind = random_() % 30;
    // A wire that its writer has given up on still delivers what is in it, so those records come
    // twice.
    if (kind < 8) RandomServer().wire = nullptr;
    if (kind < 3 && !wires_.empty()) {
      Cut(*std::next(wires_.begin(), static_cast<int>(random_() % wires_.size())));
    }
    if (kind == 8 || kind == 9) disk_.SetFull(true);
    if (kind >= 10 && kind < 15) disk_.SetFull(false);
    if (kind == 15) FallSilent();
    if (kind == 16) Restart(Ending::kClean);
    if (kind == 17) Restart(Ending::kKill);
    if (kind == 18 || kind == 19) Restart(Ending::kPowerLoss);
    if (kind == 20 || kind == 21) Disturb(/*stall_ms=*/0, Chance(50) ? 60'000 : -60'000);
    if (kind == 22) Disturb(/*stall_ms=*/40'000, /*step_ms=*/0);
    GameServer& server = RandomServer();
    if (server.exited) return;
    if (kind >= 23 && kind < 29) SpoilSpools(server, /*block=*/kind == 23);
    if (kind == 29) Exit(server);
  }

  // Neither a stall of the node nor a step of its clock is a writer's silence.
  void Disturb(int64_t stall_ms, int64_t step_ms) {
    now_ms_ += stall_ms;
    clock_step_ms_ += step_ms;
    listened_ms_ += 1000;
    if (node_ == nullptr) return;
    const double abandoned = node_->metrics().abandoned.Value();
    node_->Step();
    Require(listened_ms_ > 25'000 || node_->metrics().abandoned.Value() == abandoned,
            "a healthy match was abandoned");
  }

  // Matches are abandoned, and sealed, whatever the clock has done.
  void FallSilent() {
    if (node_ == nullptr) return;
    bool listening = true;
    for (int second = 0; second < 35; ++second) {
      now_ms_ += 1000;
      node_->Step();
      listening = listening && node_->health().ok();
    }
    listened_ms_ = listening ? 0 : listened_ms_ + 35'000;
    Require(!listening || Must(node_->StoreOf("")->LiveMatches()).empty(),
            "a silent match stays live");
  }

  // Its spools are deleted, and with `block`, no more can be made until the next time.
  static void SpoilSpools(GameServer& server, bool block) {
    std::filesystem::remove_all(server.spools);
    if (block) std::ofstream(server.spools) << "a file is in the way";
    server.spools_blocked = block;
  }

  void Exit(GameServer& server) {
    for (GameServer::Match& match : server.matches) {
      while (match.written.size() < TapedChunks().size()) WriteChunk(match);
    }
    server.Exit();
    for (const GameServer::Match& match : server.matches) {
      Require(server.spools_blocked || !match.said_lost,
              "records were lost though a spool could be written");
    }
  }

  // As the next recorder would.
  void DeliverSpools() {
    for (const GameServer& server : servers_) {
      if (!server.exited || server.spools_blocked) continue;
      for (const auto& spool :
           SpoolsIn(server.spools).value_or(std::vector<std::filesystem::path>())) {
        const auto channel = std::make_shared<DirectChannel>(*node_);
        const absl::StatusOr<ImportedSpool> sent = SendSpool(spool, channel, Duration(0));
        if (!channel->connection_status().ok()) continue;
        Require(Must(sent).damage.empty(), "a spool was not taken whole");
        std::filesystem::remove(spool);
      }
    }
  }

  void Cut(Wire& wire) {
    wire.requests.clear();
    for (GameServer& server : servers_) {
      if (server.wire == &wire) server.wire = nullptr;
    }
  }

  void Advance() {
    const auto passed_ms = static_cast<int64_t>(random_() % 100);
    now_ms_ += passed_ms;
    listened_ms_ += passed_ms;
    for (GameServer::Match* match : Matches()) Play(*match);
    if (node_ == nullptr) {
      Start();
      return;
    }
    for (GameServer& server : servers_) Talk(server);
    for (Wire& wire : wires_) {
      while (!wire.requests.empty() && wire.front->has_room() && Chance(60)) {
        wire.front->HandleRequest(wire.requests.front().SerializeAsString());
        wire.requests.pop_front();
      }
    }
    if (Chance(60)) node_->Step();
    for (GameServer::Match* match : Matches()) {
      if (!match->viewer.connected() && Chance(20)) {
        match->viewer.Connect(*node_, match->id, /*follow=*/true);
      }
      if (Chance(50)) match->viewer.Poll();
      if (Chance(20)) WatchWithDelay(*match);
    }
  }

  void WatchWithDelay(GameServer::Match& match) {
    Follower& viewer = match.delayed_viewer;
    if (!viewer.connected()) {
      viewer.Connect(*node_, match.id, /*follow=*/true, {.delay_seconds = kDelayMs / 1000.0});
    }
    const size_t before = viewer.seen();
    if (!viewer.Poll() || viewer.seen() == before) return;
    // A node allows for its clock having been set before its last start, while the match is played.
    const GameServer::Writing newest = match.written[viewer.seen() - 1];
    const int restarts_allowed = match.written.size() < TapedChunks().size() ? 1 : 0;
    Require(now_ms_ - newest.ms >= kDelayMs || starts_ - newest.starts > restarts_allowed,
            "a delayed viewer saw a chunk too soon");
  }

  void Play(GameServer::Match& match) {
    if (match.sink == nullptr) return;
    match.sink->Tend();
    if (match.written.size() < TapedChunks().size() && Chance(50)) WriteChunk(match);
  }

  void WriteChunk(GameServer::Match& match) const {
    match.sink->Write(TapedChunks()[match.written.size()]);
    match.written.push_back({now_ms_, starts_});
    if (match.written.size() == TapedChunks().size()) match.sink->End(kLastTick, {});
  }

  void Talk(GameServer& server) {
    if (server.exited) return;
    if (server.wire == nullptr) {
      server.wire = &wires_.emplace_back(RandomFront());
      server.StartStream();
    }
    Wire& wire = *server.wire;
    if (server.has_unsent() && Chance(70)) server.Send();
    if (std::optional<v1::RecordResponse> response = wire.front->NextResponse()) {
      wire.responses.push_back(*std::move(response));
    }
    while (!wire.responses.empty() && Chance(60)) {
      server.Receive(wire.responses.front());
      wire.responses.pop_front();
    }
    if (wire.front->has_ended() && Chance(30)) Cut(wire);
  }

  void Start() {
    // So little memory that RocksDB flushes as it goes, the journal has many segments, and the node
    // is overloaded at times. Most windows count as large values.
    const NodeOptions options{.config = {.memory_mb = 2},
                              .now_ms = [this, step = clock_step_ms_] { return now_ms_ + step; },
                              .wall_ms = [this] { return now_ms_ + clock_step_ms_; },
                              .disk = disk_.env(),
                              .large_value_bytes = 300,
                              .threads = false};
    absl::StatusOr<std::unique_ptr<Node>> node = Node::Open(dir_ / "store", options);
    if (!absl::IsUnavailable(node.status())) node_ = Must(std::move(node));
    ++starts_;
    listened_ms_ = 0;
  }

  void Stop() {
    for (GameServer::Match* match : Matches()) {
      match->viewer.Disconnect();
      match->delayed_viewer.Disconnect();
    }
    for (Wire& wire : wires_) wire.front->BeforeNodeStops();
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
      reader.Connect(*node_, match->id, /*follow=*/false);
      while (reader.Poll()) {
      }
      Require(reader.seen() >= match->acknowledged, "acknowledged chunks are lost");
      Require(reader.seen() >= match->viewer.seen(), "chunks that were watched are lost");
      if (reader.seen() == 0) continue;
      const std::vector<Event> events =
          Must(Must(node_->StoreOf(match->id)->View(match->id))->Events());
      const Tick reached = TapedChunks()[reader.seen() - 1].envelope.last_tick;
      Require(
          std::ssize(events) == std::ranges::count_if(std::array{7, 210, 440},
                                                      [&](Tick kill) { return kill <= reached; }),
          "the index disagrees with the chunks");
    }
  }

  bool Finished() {
    const auto has_spools = [](const GameServer& server) {
      return !SpoolsIn(server.spools).value_or(std::vector<std::filesystem::path>()).empty();
    };
    return node_ != nullptr && std::ranges::none_of(servers_, has_spools) &&
           std::ranges::all_of(Matches(), [](const GameServer::Match* match) {
             const bool all_sent = match->sink == nullptr || match->sink->pending_bytes() == 0;
             return match->said_lost || (all_sent && match->viewer.seen() == TapedChunks().size());
           });
  }

  std::mt19937_64 random_;
  const TempDir dir_;
  FaultyDisk disk_;
  int64_t now_ms_ = 1'000'000'000;  // The true time.
  int64_t clock_step_ms_ = 0;
  int64_t listened_ms_ = 0;  // At most, since no match can have been silent.
  int starts_ = 0;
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
  for (uint64_t seed = 0; seed < 10; ++seed) {
    failures.push_back(WhatWentWrong(seed, /*skip_syncs=*/true));
  }
  EXPECT_THAT(failures, testing::Each(testing::Not(IsEmpty())));
  EXPECT_THAT(failures, testing::Contains("acknowledged chunks are lost"));
}

}  // namespace
}  // namespace reel::test
