// The README's example, as a program: it records a duel and plays the loser's kill cam.
#include "reel/kill_cam.h"

#include <chrono>
#include <cstdio>
#include <thread>

#include "reel/client.h"
#include "reel/recorder.h"

namespace {

void Draw(double tick, double x) { std::printf("tick %.1f: ann is at x = %.2f\n", tick, x); }
void WaitForNextFrame() { std::this_thread::sleep_for(std::chrono::microseconds(16'667)); }

int Fail(const absl::Status& status) {
  std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const char* address = argc > 1 ? argv[1] : "127.0.0.1:7420";
  reel::Schema schema;
  const auto x = schema.Add<float>("body", "x", {.role = reel::Role::kPositionX});
  const auto service = reel::Connect(address);

  // On the game server: each tick, set what changed, emit events, and commit.
  reel::Recorder recorder({.id = "duel-1", .tick_rate = 60, .schema = schema}, service->NewSink());
  for (reel::Tick tick = 0; tick < 60; ++tick) {
    recorder.Set(/*entity=*/7, x, 0.1F * tick);
    if (tick == 45) recorder.Emit({.type = "kill", .actor = "ann", .target = "bo"});
    if (auto status = recorder.Commit(tick); !status.ok()) return Fail(status);
  }
  recorder.End();
  if (auto status = recorder.Flush(); !status.ok()) return Fail(status);

  // On bo's client: ask for the kill cam, and sample it each frame.
  reel::KillCam cam(*service);
  for (cam.Start({.match = "duel-1", .victim = "bo"}); cam.active(); WaitForNextFrame()) {
    const reel::Player* replay = cam.Update(1.0 / 60);
    if (replay) Draw(replay->tick(), *replay->timeline().At(replay->tick()).Number(7, x));
  }
  return cam.status().ok() ? 0 : Fail(cam.status());
}
