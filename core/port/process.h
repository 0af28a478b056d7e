// This process and its threads.
#pragma once

#include <cstdint>

namespace reel {

int64_t ProcessId();

// For debuggers and profilers. Linux takes a name of up to 15 bytes.
void NameThisThread(const char* name);

// From now on, this thread does not take the core from the thread that wakes it. It waits for a
// free core or for its turn, and its share of the processor is the same. Otherwise a game that
// hands it some work may be stopped until the work is done.
void MakeThisThreadWaitItsTurn();

// Has exit() call the function, possibly more than once. On Windows that may also happen when
// OtherThreadsWereKilled().
void CallAtExit(void (*function)());

// An exiting Windows process kills all its other threads, and only then runs the destructors and
// atexit functions of its DLLs. Those must not wait for a thread, or take a lock that one may have
// held. Elsewhere this is always false.
bool OtherThreadsWereKilled();

}  // namespace reel
