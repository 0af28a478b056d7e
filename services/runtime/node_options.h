// How a node is set up, by reeld, by OpenStore or by a test.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "core/port/wall_clock.h"
#include "services/config/config.h"
#include "services/runtime/log.h"
#include "storage/db/database.h"

namespace reel {

struct NodeOptions {
  bool create = true;  // Whether to make a store if the directory has none.
  Config config;
  Log log = [](const LogEntry& /*entry*/) {};
  bool archives = true;  // Whether it writes to the configuration's bucket, and not only reads.
  // Whether closing waits until the space of deleted matches is free. It is for a process that will
  // not be running later.
  bool reclaim_on_close = false;
  // Whether it may change a cluster's shard from outside the cluster, as a restore must.
  bool changes_shard = false;

  // Whether a node with no keys serves even requests that come through a proxy, or name another
  // host.
  bool no_auth = false;

  // A test may replace the clocks and the disk, and do without threads.

  // Delays, silences and rates are measured on this clock, which is never set.
  std::function<int64_t()> now_ms = SteadyUnixMilliseconds;
  // This one is for dates: those in tokens, and a match's age.
  std::function<int64_t()> wall_ms = UnixMilliseconds;
  rocksdb::Env* disk = nullptr;  // Null for the real one.
  size_t large_value_bytes = DatabaseOptions().large_value_bytes;
  bool threads = true;  // Without them, work is done only in Node::Step.
};

}  // namespace reel
