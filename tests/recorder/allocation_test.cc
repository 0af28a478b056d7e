#include <cstdlib>
#include <future>
#include <new>

#include "absl/base/config.h"

#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace {
thread_local size_t allocations = 0;
}  // namespace

#ifndef ABSL_HAVE_ADDRESS_SANITIZER  // Which has an operator new of its own.
[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
  std::free(memory);
}
#endif

namespace reel::test {
namespace {

TEST(Recorder, AllocatesNothingOnTheGameThreadOnceWarm) {
  Duel rigged;
  const auto bones = rigged.schema.Add<std::vector<float>>("rig", "bones");
  Tape tape;
  std::promise<void> release;
  tape.start_signal = release.get_future();
  Recorder recorder(rigged.Header(), tape.NewSink());
  Tick tick = 0;
  const auto play = [&](int ticks) {
    const size_t before = allocations;
    for (; ticks > 0; --ticks, ++tick) {
      for (EntityId id = 0; id < 12; ++id) {
        recorder.Set(id, rigged.player, "a name too long for a small string");
        recorder.Set(id, rigged.x, tick);
        recorder.Set(id, bones, {1.0F, 2.0F});
      }
      recorder.Emit({.type = "kill", .actor = "ann", .target = "bo"});
      Must(recorder.Commit(tick));
    }
    return allocations - before;
  };

  // Warm means that the game has been as far ahead of the recorder's thread as it will get.
  const size_t warming = play(100);
  release.set_value();
  if (warming == 0) GTEST_SKIP() << "this build does not count allocations";
  ASSERT_OK(recorder.Flush());
  play(1);  // The recorder's current step has not been used yet, so it still allocates.
  for (int round = 0; round < 50; ++round) {
    ASSERT_OK(recorder.Flush());
    ASSERT_EQ(play(20), 0) << "round " << round;
  }
}

}  // namespace
}  // namespace reel::test
