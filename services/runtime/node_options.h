#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "core/port/wall_clock.h"
#include "services/config/config.h"
#include "services/runtime/log.h"

namespace rocksdb {
class Env;
}  // namespace rocksdb

namespace reel {

struct NodeOptions {
  bool create = true;  // Whether to make a store if the directory has none.
  Config config;
  Log log = [](const LogEntry& /*entry*/) {};
  bool archives = true;  // Whether it writes to the configuration's bucket, and not only reads.
  // For a process that will not be running later: closing waits until deleted matches' space is
  // free.
  bool reclaim_on_close = false;

  // With no keys, whether it serves even those who come through a proxy, or by another host's name.
  bool no_auth = false;

  // The world outside, for a test to take charge of.
  // Delays, silences and rates are measured on the first. The second is for dates: those in tokens,
  // and a match's age.
  std::function<int64_t()> now_ms = SteadyUnixMilliseconds;
  std::function<int64_t()> wall_ms = UnixMilliseconds;
  rocksdb::Env* disk = nullptr;
  bool threads = true;  // Without them, nothing happens but in Node::Step.
};

}  // namespace reel
