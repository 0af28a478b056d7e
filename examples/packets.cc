// A game that has a network format already needs no schema. It records the packets that it sends,
// and a kill cam feeds them to the parser that it has. Reel's tools can then find its deaths, but
// cannot draw it.
//
//   example-packets [HOST:PORT]
#include <cstdio>
#include <string>

#include "reel/client.h"
#include "reel/player.h"
#include "reel/recorder.h"

namespace {

// The game's own format: "=N" says where the ball is, and "+N" how far it has moved.
void Receive(const std::string& packet, int& ball) {
  const int number = std::stoi(packet.substr(1));
  if (packet[0] == '+') {
    ball += number;
  } else {
    ball = number;
  }
}

absl::Status RunServer(reel::Service& service) {
  reel::Recorder recorder({.id = "packets", .tick_rate = 10}, service.NewSink());
  const absl::StatusOr<reel::TrackId> wire =
      recorder.AddTrack({.name = "wire", .kind = reel::TrackKind::kBytes});
  if (!wire.ok()) return wire.status();
  int ball = 0;
  for (reel::Tick tick = 0; tick <= 300; ++tick) {
    ball += 3;
    // A kill cam starts from the checkpoint before it, so give one about every ten seconds.
    if (tick % 100 == 0) {
      recorder.On(*wire).AddCheckpoint('=' + std::to_string(ball));
    } else {
      recorder.On(*wire).AddPacket("+3");
    }
    if (tick == 250) recorder.Emit({.type = "kill", .actor = "ann", .target = "bo"});
    if (absl::Status status = recorder.Commit(tick); !status.ok()) return status;
  }
  recorder.End();
  return recorder.Flush();
}

absl::Status RunClient(reel::Service& service) {
  reel::Player player(service.KillCam({.match = "packets", .victim = "bo"}));
  int ball = 0;
  while (player.Wait(std::chrono::seconds(10)) &&
         player.Advance(0.1) == reel::Player::State::kPlaying) {
    for (const reel::Packet& packet : player.packets()) Receive(packet.data, ball);
    for (const reel::Event& kill : player.events()) {
      std::printf("%s died with the ball at %d\n", kill.target.c_str(), ball);
    }
  }
  return player.status();
}

}  // namespace

int main(int argc, char** argv) {
  const auto service = reel::Connect(argc > 1 ? argv[1] : "127.0.0.1:7420");
  absl::Status status = RunServer(*service);
  if (status.ok()) status = RunClient(*service);
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
