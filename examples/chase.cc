// A whole game with a loop of its own: ann chases bo along a line. Its server records, and bo's
// client then plays the kill cam into a second world, which the game's own code draws.
//
//   example-chase [HOST:PORT]
#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <thread>

#include "reel/client.h"
#include "reel/kill_cam.h"
#include "reel/recorder.h"

namespace {

// The game, which knows nothing of Reel.

struct Runner {
  std::string who;
  float x = 0;
  float pace = 0;
};
using World = std::map<uint64_t, Runner>;

// Runs one tick. Returns whether bo has been caught.
bool Simulate(World& world) {
  for (auto& [id, runner] : world) runner.x += runner.pace;
  return world.at(1).x >= world.at(2).x;
}

void Draw(const World& world) {
  std::string line(40, '.');
  for (const auto& [id, runner] : world) line.at(static_cast<size_t>(runner.x)) = runner.who.at(0);
  std::puts(line.c_str());
}

// What it takes to add Reel: a schema, a way to save a world, and a way to load one.

struct Replays {
  void Save(const World& world, reel::Recorder& recorder) const {
    for (const auto& [id, runner] : world) {
      recorder.Set(id, who, runner.who);
      recorder.Set(id, x, runner.x);
    }
  }

  World Load(const reel::Sample& sample) const {
    World world;
    for (const auto& [id, entity] : sample.frame().entities()) {
      world[id] = {entity->Get(who).value_or("?"),
                   static_cast<float>(sample.Number(id, x).value_or(0))};
    }
    return world;
  }

  reel::Schema schema;
  reel::Field<std::string> who =
      schema.Add<std::string>("runner", "who", {.role = reel::Role::kPlayer});
  reel::Field<float> x = schema.Add<float>("runner", "x", {.role = reel::Role::kPositionX});
};

absl::Status RunServer(reel::Service& service, const Replays& replays) {
  reel::Recorder recorder(
      {.id = "chase-cpp", .game = "chase", .tick_rate = 20, .schema = replays.schema},
      service.NewSink());
  World world = {{1, {"ann", -1, 1}}, {2, {"bo", 14.5F, 0.5F}}};
  bool caught = false;
  for (reel::Tick tick = 0; !caught; ++tick) {
    caught = Simulate(world);
    replays.Save(world, recorder);
    if (caught) recorder.Emit({.type = "kill", .actor = "ann", .target = "bo"});
    if (absl::Status status = recorder.Commit(tick); !status.ok()) return status;
  }
  recorder.End();
  return recorder.Flush();
}

absl::Status RunClient(reel::Service& service, const Replays& replays) {
  reel::KillCam cam(service, reel::Build(replays.schema));
  for (cam.Start({.match = "chase-cpp", .victim = "bo"}); cam.active();) {
    if (const reel::Player* replay = cam.Update(0.1)) {
      Draw(replays.Load(replay->timeline().At(replay->tick())));
      for (const reel::Event& kill : replay->events()) {
        std::printf("%s caught %s on tick %d\n", kill.actor.c_str(), kill.target.c_str(),
                    static_cast<int>(kill.tick));
      }
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return cam.status();
}

}  // namespace

int main(int argc, char** argv) {
  const auto service = reel::Connect(argc > 1 ? argv[1] : "127.0.0.1:7420");
  const Replays replays;
  absl::Status status = RunServer(*service, replays);
  if (status.ok()) status = RunClient(*service, replays);
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
