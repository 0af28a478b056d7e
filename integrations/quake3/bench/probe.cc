// A game module that times another, for the benchmark. With one copy around Reel's module and one
// inside it, the difference is Reel's cost, as the engine feels it.
//
// A copy at PATH loads PATH.inner, and writes PATH.times as the game shuts down. That has a line
// for each frame: the nanoseconds that its calls took, its count of system calls, and the
// nanoseconds that one of those takes when this module makes it, and when the inner one does.
//
// It gives the game a fixed seed, so that with `fixedtime` bots always play the same match.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using SystemCall = intptr_t (*)(intptr_t, ...);

constexpr int kInit = 0;
constexpr int kShutdown = 1;
constexpr int kFrame = 8;
constexpr int kArgumentCount = 8;  // A system call that does next to nothing.

struct Frame {
  int64_t nanoseconds = 0;
  int64_t system_calls = 0;
};

SystemCall outer = nullptr;
void* library = nullptr;
intptr_t (*inner)(int, ...) = nullptr;
Frame frame;
std::vector<Frame> frames;

std::string OwnPath() {
  Dl_info info{};
  dladdr(&frame, &info);
  return info.dli_fname;
}

int64_t NanosecondsSince(Clock::time_point start) {
  return std::chrono::nanoseconds(Clock::now() - start).count();
}

intptr_t CountSystemCall(intptr_t call, intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e,
                         intptr_t f, intptr_t g, intptr_t h, intptr_t i, intptr_t j, intptr_t k,
                         intptr_t l, intptr_t m) {
  ++frame.system_calls;
  return outer(call, a, b, c, d, e, f, g, h, i, j, k, l, m);
}

SystemCall Hook() {
  return reinterpret_cast<SystemCall>(reinterpret_cast<void (*)()>(CountSystemCall));
}

// Timing each system call would cost more than Reel adds to it, so one kind is timed in bulk.
double NanosecondsFor(SystemCall function) {
  const volatile SystemCall system_call = function;  // So that it is not inlined.
  constexpr int kCount = 20'000;
  const Clock::time_point start = Clock::now();
  for (int i = 0; i < kCount; ++i) system_call(kArgumentCount);
  return static_cast<double>(NanosecondsSince(start)) / kCount;
}

// Two of these are subtracted, so one slow round must not count.
double TypicalNanosecondsFor(SystemCall function) {
  std::array<double, 101> rounds{};
  for (double& round : rounds) round = NanosecondsFor(function);
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

void WriteTimes() {
  const double from_here = TypicalNanosecondsFor(outer);
  const double through_here = TypicalNanosecondsFor(Hook());
  std::ofstream file(OwnPath() + ".times");
  for (const auto& [nanoseconds, system_calls] : frames) {
    file << nanoseconds << ' ' << system_calls << ' ' << from_here << ' ' << through_here << '\n';
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void dllEntry(SystemCall system_call) {
  outer = system_call;
  library = dlopen((OwnPath() + ".inner").c_str(), RTLD_NOW);
  if (library == nullptr) std::abort();
  inner = reinterpret_cast<decltype(inner)>(dlsym(library, "vmMain"));
  reinterpret_cast<void (*)(SystemCall)>(dlsym(library, "dllEntry"))(Hook());
}

intptr_t vmMain(int call, int a, int b, int c) {
  if (call == kInit) b = 1;  // The seed.
  const Clock::time_point start = Clock::now();
  const intptr_t result = inner(call, a, b, c);
  frame.nanoseconds += NanosecondsSince(start);
  if (call == kFrame) {
    frames.push_back(frame);
    frame = {};
  } else if (call == kShutdown) {
    WriteTimes();
    dlclose(library);
  }
  return result;
}

}  // extern "C"
#pragma GCC visibility pop
