#include <random>

#include "core/codec/clip_reader.h"
#include "reel/file.h"
#include "reel/limits.h"
#include "reel/player.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

class BytesTrack : public testing::Test {
 protected:
  // A checkpoint every 170 ticks, which is out of step with the state windows, and a packet on
  // most.
  void Play(TickRange ticks) {
    for (Tick tick = ticks.from; tick <= ticks.to; ++tick) {
      Delta& delta = recorder.On(net);
      if (tick % 170 == 0) delta.AddCheckpoint("the world at " + std::to_string(tick));
      if (tick % 5 != 1) delta.AddPacket(std::string(200, 'p') + std::to_string(tick));
      for (const Packet& packet : delta.packets()) {
        sent.push_back({tick, net, packet.checkpoint, packet.data});
      }
      duel.Play(recorder, {tick, tick}, {Duel::Kill(600)});
    }
    Must(recorder.Flush());
  }

  std::vector<Packet> Sent(TickRange ticks) const {
    std::vector<Packet> packets = sent;
    std::erase_if(packets, [&](const Packet& packet) {
      return packet.tick < ticks.from || packet.tick > ticks.to;
    });
    return packets;
  }

  static std::vector<Packet> Received(std::unique_ptr<ChunkStream> stream) {
    Player player(std::move(stream));
    std::vector<Packet> packets;
    while (player.Wait(kForever) && player.Advance(0.05) == Player::State::kPlaying) {
      packets.insert(packets.end(), player.packets().begin(), player.packets().end());
    }
    Must(player.status());
    return packets;
  }

  TestService service;
  Recorder recorder{duel.Header(), service.client().NewSink()};
  TrackId net = Must(recorder.AddTrack({.name = "net", .kind = TrackKind::kBytes}));
  std::vector<Packet> sent;
};

TEST_F(BytesTrack, AKillCamStartsFromTheCheckpointBeforeIt) {
  Play({0, 799});
  EXPECT_EQ(Received(service.client().KillCam({.match = "duel", .victim = "bo"})),
            Sent({340, 640}));
  EXPECT_EQ(Received(service.client().Read({.match = "duel"})), sent);
  EXPECT_LT(Must(service.client().Info("duel")).bytes, sent.size() * 200 / 5);
}

TEST_F(BytesTrack, SurvivesExportToAFile) {
  Play({0, 799});
  const std::string bytes =
      ToFile(*Must(ClipReader::Open(service.client().Read({.match = "duel"}))));
  EXPECT_EQ(Received(Must(OpenBytes(bytes, "duel"))->Read({})), sent);
}

TEST_F(BytesTrack, WaitsForACheckpointAfterAGap) {
  Play({0, 99});
  recorder.MarkGap();
  Play({120, 199});
  std::vector<Packet> expected = Sent({0, 99});
  std::ranges::copy(Sent({170, 199}), std::back_inserter(expected));
  EXPECT_EQ(Received(service.client().Read({.match = "duel"})), expected);
}

TEST_F(BytesTrack, CarriesACheckpointLargerThanAnyMessage) {
  std::mt19937 random(1);
  std::string noise(5 << 20, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  recorder.On(net).AddCheckpoint(noise);
  recorder.On(net).AddPacket("");
  Play({1, 3});
  EXPECT_TRUE(Received(service.client().Read({.match = "duel"})) == sent);
}

TEST_F(BytesTrack, TakesPacketsOnlyAndWithinTheLimit) {
  recorder.On(kMainTrack).AddPacket("stray");
  EXPECT_THAT(Failure(recorder.Commit(0)), HasSubstr("packets belong on a bytes track"));
  recorder.On(net).Set(1, duel.x, 1);
  EXPECT_THAT(Failure(recorder.Commit(1)), HasSubstr("packets belong on a bytes track"));
  recorder.On(net).AddPacket(std::string(kMaxPacketBytes, 'p'));
  EXPECT_THAT(Failure(recorder.Commit(2)), HasSubstr("over the limit of 16 MiB"));
}

TEST_F(BytesTrack, EveryJumpGivesThePacketsSinceTheLastCheckpoint) {
  Play({0, 999});
  Player player(service.client(), {.match = "duel"});
  const auto settle = [&] {
    while (player.Wait(kForever) && player.Advance(0) == Player::State::kBuffering) continue;
    return player.packets();
  };
  settle();
  for (const Tick tick : {700, 405, 690}) {
    player.Seek(static_cast<double>(tick));
    EXPECT_EQ(settle(), Sent({tick - tick % 170, tick}));
  }
  player.Step(-11);
  EXPECT_EQ(settle(), Sent({510, 679}));
  player.Step(3);
  EXPECT_EQ(settle(), Sent({680, 682}));
}

}  // namespace
}  // namespace reel::test
