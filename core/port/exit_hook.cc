#include "core/port/exit_hook.h"

#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

namespace reel {
namespace {

struct Hooks {
  const pid_t process = getpid();
  std::mutex mutex;
  std::set<ExitHook::Stage> registered;
  std::set<std::pair<ExitHook::Stage, const ExitHook*>> all;
};

// Never destroyed, since a static recorder or store may be destroyed later than it would be.
Hooks& AllHooks() {
  static Hooks& hooks = *new Hooks;
  return hooks;
}

}  // namespace

ExitHook::ExitHook(Stage stage, std::function<void()> run) : stage_(stage), run_(std::move(run)) {
  Hooks& hooks = AllHooks();
  const std::lock_guard lock(hooks.mutex);
  if (hooks.registered.insert(stage).second) std::atexit(RunAll);
  hooks.all.emplace(stage, this);
}

ExitHook::~ExitHook() {
  Hooks& hooks = AllHooks();
  const std::lock_guard lock(hooks.mutex);
  hooks.all.erase({stage_, this});
}

void ExitHook::RunAll() {
  Hooks& hooks = AllHooks();
  // A forked child has its parent's hooks, and none of the threads that they would wait for.
  if (hooks.process != getpid()) return;
  const std::lock_guard lock(hooks.mutex);
  for (const auto& [stage, hook] : std::exchange(hooks.all, {})) hook->run_();
}

}  // namespace reel
