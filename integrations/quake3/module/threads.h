// Keeps the module's threads out of the game's way.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <csignal>
#include <initializer_list>

namespace reel::quake3 {

// From now on, this thread does not take a core from another as it wakes.
inline void MakeThisThreadWaitItsTurn() {
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
}

// Holds off the signals on which the engine shuts the game down there and then. That must not
// happen in the middle of Reel's work, or on one of Reel's threads, which inherit this.
class SignalBlock {
 public:
  SignalBlock() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
  }
  SignalBlock(const SignalBlock&) = delete;
  SignalBlock& operator=(const SignalBlock&) = delete;
  ~SignalBlock() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

}  // namespace reel::quake3
