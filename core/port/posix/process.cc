#include "core/port/process.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>

namespace reel {

int64_t ProcessId() { return getpid(); }

void NameThisThread(const char* name) { pthread_setname_np(pthread_self(), name); }

void MakeThisThreadWaitItsTurn() {
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
}

void CallAtExit(void (*function)()) { std::atexit(function); }

bool OtherThreadsWereKilled() { return false; }

}  // namespace reel
