// A server that a benchmark starts, measures and stops.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "cli/temporary_directory.h"
#include "tools/bench/cluster_files.h"

namespace reel::bench {

class ServerProcess {
 public:
  // The program is looked for beside this one, in /usr/sbin, and then on the PATH. It is ready once
  // it has printed `before_address` and the address on which it listens.
  static absl::StatusOr<std::unique_ptr<ServerProcess>> Start(std::vector<std::string> arguments,
                                                              const std::string& before_address);
  // Runs tools/cluster.sh. The figures below are then sums over the cluster's six processes.
  static absl::StatusOr<std::unique_ptr<ServerProcess>> StartCluster(
      const ClusterFiles& files, const std::vector<std::string>& reeld_arguments);
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();  // Kills the process, unless Stop has been called.

  const std::string& address() const { return address_; }
  double cpu_seconds() const;  // Of all its threads, in the kernel and out of it.
  int64_t resident_bytes() const;
  int64_t peak_bytes() const;
  int64_t written_bytes() const;  // That it has caused to be sent to the disk.
  // Asks the process to end, and waits until it has.
  void Stop();

 private:
  ServerProcess() = default;

  absl::Status WaitForAddress(const std::string& name, const std::string& before_address);
  // Sums one line of a file in /proc/PID, such as "VmRSS:" in "status", over the measured
  // processes.
  int64_t SumOfLines(const std::string& file, const std::string& name) const;

  TemporaryDirectory files_;
  pid_t pid_ = 0;
  std::vector<pid_t> measured_;
  std::string address_;
};

}  // namespace reel::bench
