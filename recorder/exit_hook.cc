#include "recorder/exit_hook.h"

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
  std::set<const ExitHook*> all;
};

// Never destroyed, since a static recorder may be destroyed later than it would be.
Hooks& AllHooks() {
  static Hooks& hooks = *new Hooks;
  return hooks;
}

}  // namespace

ExitHook::ExitHook(std::function<void()> begin, std::function<void()> finish)
    : begin_(std::move(begin)), finish_(std::move(finish)) {
  static std::once_flag registered;
  std::call_once(registered, [] { std::atexit(RunAll); });
  Hooks& hooks = AllHooks();
  const std::lock_guard lock(hooks.mutex);
  hooks.all.insert(this);
}

ExitHook::~ExitHook() {
  Hooks& hooks = AllHooks();
  const std::lock_guard lock(hooks.mutex);
  hooks.all.erase(this);
}

void ExitHook::RunAll() {
  Hooks& hooks = AllHooks();
  // A forked child has its parent's hooks, and none of the threads that they would wait for.
  if (hooks.process != getpid()) return;
  const std::lock_guard lock(hooks.mutex);
  for (const ExitHook* hook : hooks.all) hook->begin_();
  for (const ExitHook* hook : hooks.all) hook->finish_();
}

}  // namespace reel
