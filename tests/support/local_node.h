// A node in this process with no transport, whose clock and disk are the test's.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "services/embedded/local_records.h"
#include "tests/support/checks.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {

class LocalNode : public testing::Test {
 protected:
  LocalNode() { Restart(); }

  // Every sink and stream must have gone.
  void Stop() {
    service.reset();
    node.reset();
  }

  void Restart(const Config& config = {}) {
    Stop();
    node = Must(Node::Open(dir / "store", {.config = config,
                                           .log = [this](const LogEntry& entry) { Note(entry); },
                                           .now_ms = [this] { return now_ms.load(); },
                                           .wall_ms = [this] { return now_ms + clock_step_ms; },
                                           .disk = disk.env()}));
    service = NewLocalService(node);
  }

  void Pass(Duration time) { now_ms += time.count(); }
  // Moves the clock a little, for as long as the condition does not hold.
  bool Soon(auto condition) {
    return Eventually([&] {
      if (condition()) return true;
      Pass(Duration(250));
      return false;
    });
  }

  std::shared_ptr<const Store> store() const {
    std::shared_ptr<const Store> only = node->StoreOf("");
    if (only == nullptr) throw std::logic_error("a single node has no store");
    return only;
  }

  MatchInfo Info(const std::string& match = "duel") { return Must(service->Info(match)); }
  bool Has(const std::string& match) { return service->Info(match).ok(); }
  std::vector<Frame> Stored(const std::string& match = "duel") {
    return Frames(service->Read({.match = match}));
  }

  bool Logged(std::string_view message) {
    const std::lock_guard lock(log_mutex);
    return log.contains(std::string(message));
  }
  void Note(const LogEntry& entry) {
    const std::lock_guard lock(log_mutex);
    log.emplace(entry.message);
  }

  std::mutex log_mutex;
  std::set<std::string> log;
  TempDir dir;
  FaultyDisk disk;
  std::atomic<int64_t> now_ms = 1'000'000;
  std::atomic<int64_t> clock_step_ms = 0;  // How far the wall clock has been moved.
  std::shared_ptr<Node> node;
  std::unique_ptr<Service> service;
};

inline uint64_t BytesUnder(const std::string& directory) {
  uint64_t bytes = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(directory)) {
    std::error_code gone;
    const uint64_t size = file.file_size(gone);
    bytes += gone ? 0 : size;
  }
  return bytes;
}

}  // namespace reel::test
