#include <cstdio>

#include "reel/embedded.h"
#include "reel/player.h"
#include "reel/recorder.h"

int main(int argc, char** argv) {
  const auto store = reel::OpenStore(argv[argc - 1]);
  if (!store.ok()) return 1;
  reel::Recorder recorder({.id = "local", .tick_rate = 1}, (*store)->NewSink());
  recorder.Emit({.type = "kill", .target = "bo"});
  if (!recorder.Commit(1).ok()) return 1;
  recorder.End();
  if (!recorder.Flush().ok()) return 1;
  reel::Player player((*store)->KillCam({.match = "local", .victim = "bo"}));
  player.Wait(std::chrono::seconds(30));
  player.Advance(0);
  for (const reel::Event& death : player.events())
    std::printf("%s died on tick %d\n", death.target.c_str(), static_cast<int>(death.tick));
}
