// A fixture with the cluster of tools/cluster.sh, and matches that are recorded and watched on it.
#pragma once

#include <csignal>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <optional>

#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/sockets.h"
#include "tests/support/system.h"
#include "tools/bench/cluster_files.h"

namespace reel::test {

class LocalCluster : public testing::Test {
 protected:
  // Node a lacks shard 2, b shard 0 and c shard 1.
  static std::string MatchOn(uint32_t shard, const std::string& stem = "match");

  void TearDown() override;

  void Start(const std::string& more_toml = "", std::vector<std::string> arguments = {});
  void Signal(const std::string& process, int signal) const;
  void Kill(const std::string& process, int signal = SIGKILL);  // Waits for it to end.
  void Revive(const std::string& process);

  // Tries these nodes in turn, as in "abc".
  std::unique_ptr<Service> Via(std::string_view nodes, const std::string& token = "") const;
  double Metric(const std::string& node, const std::string& name) const;

  bool Healthy(const std::string& node) const;

  // A match on each shard through each node, with a viewer on the next node.
  void StartMatches();
  void Play(Tick ticks);  // Without waiting.
  absl::Status Flush(Duration timeout = kForever);
  // Checks what every viewer saw, and what every holder has, and so stops the cluster.
  void EndMatches();

  TempDir dir;
  ClusterFiles files{dir / "cluster"};
  std::optional<Process> script;
  std::map<std::string, Process> revived;

 private:
  struct Match {
    std::unique_ptr<Recorder> recorder;
    std::future<std::vector<Frame>> seen;
    std::function<void()> cancel;
  };

  void Stop();

  std::map<std::string, Match> matches_;
  std::list<ReservedPort> reserved_ports_;
  Tick tick_ = 0;
};

}  // namespace reel::test
