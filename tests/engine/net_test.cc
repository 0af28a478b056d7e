#include <map>
#include <random>

#include "core/base/status.h"
#include "engine/net/messages.h"
#include "engine/net/snapshot.h"
#include "engine/net_client.h"
#include "engine/net_server.h"
#include "tests/support/checks.h"

namespace reel::engine {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::DoubleNear;
using testing::Ge;
using testing::Le;

// Keeps a copy of all that is sent through it.
class Wiretap final : public Socket {
 public:
  explicit Wiretap(std::unique_ptr<Socket> socket) : socket_(std::move(socket)) {}

  std::string address() const override { return socket_->address(); }
  void Send(const std::string& to, std::string_view bytes) override {
    sent.emplace_back(bytes);
    socket_->Send(to, bytes);
  }
  std::optional<Datagram> Receive() override { return socket_->Receive(); }
  void Wait(Time timeout) override { socket_->Wait(timeout); }

  std::vector<std::string> sent;

 private:
  std::unique_ptr<Socket> socket_;
};

// A game with one seat, whose input for a tick is that tick's number.
class Net : public testing::Test, public Host {
 protected:
  static constexpr Input kForbidden = ~Input{0};

  absl::StatusOr<EntityId> Join(const std::string& name) override {
    if (!seated.empty()) return ResourceExhausted("it is full");
    seated = name;
    return 7;
  }
  void Leave(EntityId /*avatar*/) override { seated.clear(); }
  bool Valid(Input input) const override { return input != kForbidden; }

  void Run(Time duration) {
    for (const Time end = now + duration; now < end; now += 1ms) {
      network.AdvanceTo(now);
      server.Receive(now);
      clock.Advance(now);
      while (clock.Take()) StepServer(clock.tick());
      if (!client) continue;
      client->Receive(now);
      while (const std::optional<Tick> tick = client->TakeCommandFrame()) client->Add(*tick, *tick);
      client->Send(now);
    }
  }

  void StepServer(Tick tick) {
    for (const PlayerInput& player : server.TakeInputs(tick)) obeyed[tick] = player.input;
    Delta delta;
    delta.Set(7, count, tick);
    for (EntityId id = 0; id < crowd; ++id) {
      delta.Set(100 + id, text, std::string(40, static_cast<char>('a' + (tick / 50 + id) % 26)));
    }
    delta.Emit({.type = "tick", .data = {{"number", tick}}});
    test::Must(frame.Apply(tick, delta));
    server.Send(frame, now);
  }

  // How many of the last ticks had another input than their own.
  int Repeats(Tick ticks) {
    int repeats = 0;
    for (Tick tick = clock.tick() - ticks + 1; tick <= clock.tick(); ++tick) {
      repeats += obeyed.at(tick) != static_cast<Input>(tick) ? 1 : 0;
    }
    return repeats;
  }

  Inputs LastInputs() const { return std::get<Inputs>(*Unpack(client_socket.sent.back())); }

  Schema schema;
  Field<int64_t> count = schema.Add<int64_t>("thing", "count");
  Field<std::string> text = schema.Add<std::string>("thing", "text");
  Frame frame{schema};
  EntityId crowd = 0;
  std::string seated;
  std::map<Tick, Input> obeyed;

  Time now{};
  FrameClock clock;
  SimulatedNetwork network{{.round_trip = 160ms}, /*seed=*/1};
  Wiretap server_socket{network.Open("server")};
  Wiretap client_socket{network.Open("client")};
  NetServer server{server_socket, *this, schema, {.version = "1", .greeting = "hello"}};
  std::optional<NetClient> client{std::in_place, client_socket, schema,
                                  NetClientOptions{"server", "1", "ann"}};
};

TEST(FrameClock, CarriesItsRemainderAndLetsALongStallGo) {
  FrameClock clock;
  const auto frames_by = [&](Time now) {
    int frames = 0;
    clock.Advance(now);
    while (clock.Take()) ++frames;
    return frames;
  };
  EXPECT_EQ(frames_by(0ms), 1);
  int frames = 0;
  for (Time now = 10ms; now <= 1600ms; now += 10ms) frames += frames_by(now);
  EXPECT_EQ(frames, 100);
  EXPECT_EQ(frames_by(1615ms), 0);
  EXPECT_EQ(clock.until_next(), 1ms);
  EXPECT_EQ(frames_by(60s), FrameClock::kMaxFramesOwed);
}

TEST_F(Net, ANoteIsSentUntilItHasArrivedAndNoOlderOneReplacesIt) {
  EXPECT_TRUE(absl::IsNotFound(server.SendNote(7, "early")));
  Run(1s);
  EXPECT_TRUE(absl::IsInvalidArgument(server.SendNote(7, std::string(kMaxNoteLength + 1, 'x'))));
  const auto notes = [&] {
    std::vector<std::string> sent = std::exchange(server_socket.sent, {});
    std::erase_if(sent, [](const std::string& bytes) {
      return !std::holds_alternative<Note>(*Unpack(bytes));
    });
    return sent;
  };
  ASSERT_OK(server.SendNote(7, "first"));
  Run(1s);
  const std::vector<std::string> first = notes();
  EXPECT_NEAR(first.size(), 10, 1);  // For one round trip.
  ASSERT_OK(server.SendNote(7, "second"));
  Run(1s);
  server_socket.Send("client", first.at(0));
  Run(1s);
  EXPECT_EQ(client->note(), "second");
}

TEST_F(Net, AClientRunsAheadByHalfTheRoundTripAndABufferedFrame) {
  Run(4s);
  ASSERT_TRUE(client->playing());
  EXPECT_EQ(seated, "ann");
  EXPECT_EQ(client->greeting(), "hello");
  EXPECT_EQ(client->avatar(), 7);
  EXPECT_EQ(client->stats().ping, 160ms);
  EXPECT_THAT(client->command_clock() - clock.position(), DoubleNear(5 + 1.25, 0.3));
  EXPECT_THAT(clock.position() - client->playhead(), DoubleNear(5 + 2, 0.3));
  EXPECT_THAT(server.peers().at(0).buffered, AllOf(Ge(1), Le(2)));
  EXPECT_EQ(client->stats().frame, 16ms);
  EXPECT_EQ(client->stats().starvations, 0);
  EXPECT_EQ(Repeats(200), 0);
}

TEST_F(Net, EachPacketCarriesEveryInputThatIsNotAcknowledged) {
  Run(2s);
  EXPECT_THAT(LastInputs().inputs.size(), AllOf(Ge(10), Le(11)));
  network.Change({.round_trip = 160ms, .loss = 1});
  Run(200ms);
  const Inputs earlier = LastInputs();
  Run(320ms);
  EXPECT_EQ(LastInputs().first, earlier.first);
  EXPECT_THAT(LastInputs().inputs.size() - earlier.inputs.size(), AllOf(Ge(20), Le(21)));
}

TEST_F(Net, AStarvedServerRepeatsAndTheClientHurriesUntilTheLossEnds) {
  Run(2s);
  network.Change({.round_trip = 160ms, .loss = 0.6});
  Time shortest = kFrame;
  for (int i = 0; i < 100; ++i) {
    Run(16ms);
    shortest = std::min(shortest, client->stats().frame);
  }
  EXPECT_EQ(shortest, 15'200us);
  EXPECT_EQ(Repeats(100), server.peers().at(0).starvations);
  EXPECT_GT(client->stats().starvations, 5);
  for (Tick tick = clock.tick() - 100; tick <= clock.tick(); ++tick) {
    EXPECT_THAT(obeyed[tick], testing::AnyOf(tick, obeyed[tick - 1]));
  }

  Run(8s);
  EXPECT_LT(Repeats(300), 30) << "where a buffer of one frame would repeat a third of them";
  network.Change({.round_trip = 160ms});
  Run(300ms);
  EXPECT_GE(server.peers().at(0).buffered, 7);
  EXPECT_GT(client->stats().delay, 4);

  Run(10s);
  EXPECT_LE(server.peers().at(0).buffered, 2);
  EXPECT_EQ(client->stats().frame, 16ms);
  EXPECT_EQ(client->stats().delay, 2);
  EXPECT_EQ(Repeats(500), 0);
}

TEST_F(Net, AWorldLargerThanAPacketArrivesExactlyAndEachEventOnceThroughLossAndDisorder) {
  crowd = 60;
  network.Change({.round_trip = 160ms, .jitter = 60ms, .loss = 0.4});
  std::vector<Tick> ticks;
  Tick seen = -1;
  for (int i = 0; i < 1000; ++i) {
    Run(10ms);
    if (!client->playing()) continue;
    const Timeline& timeline = client->timeline();
    const auto last = static_cast<double>(timeline.last_tick());
    const Frame& sent = server.history().At(last).frame();
    ASSERT_TRUE(Compare(sent, timeline.At(last).frame()).empty());
    const auto since = static_cast<double>(seen);
    seen = timeline.last_tick();
    for (const Event& event : timeline.Events(since, last)) {
      ASSERT_EQ(*event.Find("number"), Scalar(event.tick));
      ticks.push_back(event.tick);
    }
  }
  ASSERT_GT(ticks.size(), 400);
  for (size_t i = 1; i < ticks.size(); ++i) ASSERT_EQ(ticks[i], ticks[i - 1] + 1);
  EXPECT_THAT(server_socket.sent, testing::Each(testing::SizeIs(Le(kMaxDatagramBytes))));
}

TEST_F(Net, ASnapshotHoldsOnlyWhatHasChangedSinceTheOneThatWasAcknowledged) {
  crowd = 60;
  network.Change({});
  Run(1s + 400ms);
  EXPECT_GT(EncodeSnapshot(Frame(schema), frame, {}).size(), 2400);
  EXPECT_LT(server_socket.sent.back().size(), 80);
}

TEST_F(Net, MalformedRepeatedAndTooFastInputChangesNothing) {
  network.Change({});
  Run(1s);
  const std::vector<std::string> history = client_socket.sent;
  const std::unique_ptr<Socket> stranger = network.Open("stranger");
  std::mt19937_64 random(1);
  for (int round = 0; round < 60; ++round) {
    // Were any of these believed, it would claim the next ticks or shut out the true packets.
    Inputs forged = LastInputs();
    forged.sequence += 1000;
    forged.first = clock.tick() + 3;
    forged.inputs.assign(20, 5);
    const auto send = [&](const auto& spoil) {
      Inputs spoilt = forged;
      spoil(spoilt);
      client_socket.Send("server", Pack(spoilt));
    };
    stranger->Send("server", Pack(forged));
    stranger->Send("server", Pack(Goodbye{forged.token}));
    send([](Inputs& packet) { packet.token ^= 1; });
    send([](Inputs& packet) { packet.sequence -= 1001; });
    send([](Inputs& packet) { packet.inputs.back() = kForbidden; });
    send([](Inputs& packet) { packet.inputs.resize(60); });
    send([](Inputs& packet) { packet.first = -5; });
    send([](Inputs& packet) { packet.acknowledged += 100; });
    std::string damaged = Pack(forged);
    client_socket.Send("server", damaged.substr(0, random() % damaged.size()));
    damaged[random() % damaged.size()] ^= 0x10;
    client_socket.Send("server", damaged);
    client_socket.Send("server", history[random() % history.size()]);
    Run(32ms);
  }
  EXPECT_EQ(Repeats(120), 0);
  EXPECT_EQ(server.peers().size(), 1);
}

TEST_F(Net, AnInputThatIsHeldCannotBeChanged) {
  network.Change({});
  Run(1s);
  Inputs second_thoughts = LastInputs();
  second_thoughts.sequence += 1;
  const Tick tick = second_thoughts.first + std::ssize(second_thoughts.inputs) - 1;
  ASSERT_GT(tick, clock.tick());
  second_thoughts.inputs.back() = 5;
  client_socket.Send("server", Pack(second_thoughts));
  Run(100ms);
  EXPECT_EQ(obeyed.at(tick), tick);
}

TEST_F(Net, AHelloTakesNoSeatAndDrawsNoLargerAnswer) {
  client.reset();
  const std::unique_ptr<Socket> forger = network.Open("forger");
  const std::string hello = Pack(Hello{1, ProtocolOf(schema, "1"), "eve"});
  forger->Send("server", hello);
  Run(1s);
  EXPECT_EQ(seated, "");
  ASSERT_EQ(server_socket.sent.size(), 1);
  EXPECT_LT(server_socket.sent[0].size(), hello.size());
}

TEST_F(Net, AClientIsToldWhyItCannotPlay) {
  Run(1s);
  const auto complaint = [&](const NetClientOptions& options) {
    const std::unique_ptr<Socket> socket = network.Open("other");
    NetClient other(*socket, schema, options);
    for (int i = 0; i < 1000 && other.status().ok(); ++i) {
      other.Receive(now);
      other.Send(now);
      Run(16ms);
    }
    return test::Failure(other.status());
  };
  EXPECT_EQ(complaint({"server", "1", "bo"}),
            "the game server at server turned us away: it is full");
  EXPECT_THAT(complaint({"server", "2", "bo"}), test::HasSubstr("another version of the game"));
  EXPECT_THAT(complaint({"server", "1", std::string(65, 'b')}),
              test::HasSubstr("may have 64 bytes"));
  EXPECT_EQ(complaint({"nowhere", "1", "bo"}), "the game server at nowhere does not answer");
  server.Close("it is over");
  Run(1s);
  EXPECT_EQ(client->status(), absl::CancelledError("it is over"));
}

TEST_F(Net, AnOutageIsRiddenOutAndSilenceEndsTheGame) {
  Run(1s);
  network.Change({.loss = 1});
  Run(6s);
  network.Change({.round_trip = 160ms});
  Run(3s);
  EXPECT_EQ(Repeats(60), 0);
  network.Change({.loss = 1});
  Run(11s);
  EXPECT_EQ(seated, "");
  EXPECT_EQ(test::Failure(client->status()), "the game server at server has gone silent");
}

TEST(GrantRewind, BelievesOnlyWhatThePingExplainsAndMakesUpFor220Milliseconds) {
  EXPECT_EQ(GrantRewind(9.5, 96ms), 9.5);
  EXPECT_EQ(GrantRewind(200, 96ms), 6 + 17);
  EXPECT_EQ(GrantRewind(0, 96ms), 1);
  EXPECT_EQ(GrantRewind(13.75 + 3, 220ms), 16.75);
  EXPECT_EQ(GrantRewind(18.75 + 3, 300ms), 16.75);
  EXPECT_LE(GrantRewind(1000, 5s), kMaxRewind);
}

TEST(Snapshot, CarriesEveryKindOfChangeAndSurvivesAnyBytes) {
  Schema schema;
  const auto list = schema.Add<std::vector<std::string>>("bag", "items");
  const auto real = schema.Add<double>("body", "x");
  std::vector<Field<int64_t>> many(100);
  for (size_t i = 0; i < many.size(); ++i) many[i] = schema.Add<int64_t>("many", std::to_string(i));
  Frame before(schema);
  Delta delta;
  for (const EntityId id : {1, 2, 3}) {
    delta.Set(id, list, {"a", "b"});
    delta.Set(id, real, 1.5);
  }
  ASSERT_OK(before.Apply(4, delta));
  Frame after = before;
  delta.Clear();
  delta.Remove(1);
  delta.Drop(2, real.component);
  delta.Set(3, real, -0.0);
  delta.Set(3, list, {"c"});
  delta.Set(UINT64_MAX, many.back(), INT64_MIN);
  ASSERT_OK(after.Apply(9, delta));
  const std::vector<Event> events = {{.tick = 6,
                                      .type = "a",
                                      .actor = "b",
                                      .data = {{"t", "a"}, {"f", true}, {"r", 0.5}, {"n", {}}}}};

  const std::string bytes = EncodeSnapshot(before, after, events);
  const std::optional<Frame> decoded = DecodeSnapshot(before, 9, bytes, 4);
  ASSERT_TRUE(decoded);
  EXPECT_TRUE(Compare(after, *decoded).empty());
  EXPECT_EQ(decoded->events(), events);

  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(DecodeSnapshot(before, 9, bytes.substr(0, size), 4));
  }
  std::mt19937_64 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string damaged = bytes;
    for (int i = 0; i < 3; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
    const std::optional<Frame> frame = DecodeSnapshot(before, 9, damaged, 4);
    if (!frame) continue;
    Delta whole;
    frame->Snapshot(whole);
    whole.events().clear();
    ASSERT_OK(whole.DropInvalid(schema, TrackKind::kState));
  }
}

TEST(Udp, CarriesDatagramsAndSaysWhatIsWrongWithAnAddress) {
  const std::unique_ptr<Socket> server = test::Must(OpenUdp("127.0.0.1:0"));
  const std::unique_ptr<Socket> client = test::Must(OpenUdpToward(server->address()));
  EXPECT_FALSE(server->Receive());
  client->Send(server->address(), "hello");
  server->Wait(test::kForever);
  const std::optional<Datagram> datagram = server->Receive();
  ASSERT_TRUE(datagram);
  EXPECT_EQ(datagram->bytes, "hello");
  EXPECT_EQ(datagram->from, client->address());
  EXPECT_THAT(test::Failure(OpenUdp(server->address())), test::HasSubstr("already in use"));
  EXPECT_THAT(test::Failure(OpenUdp("7430")), test::HasSubstr("is not HOST:PORT"));
}

}  // namespace
}  // namespace reel::engine
