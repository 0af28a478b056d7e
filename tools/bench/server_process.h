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

class Child {
 public:
  // The program is looked for beside this one, in /usr/sbin, and then on the PATH. It is ready once
  // it has printed `before_address` and the address on which it listens.
  static absl::StatusOr<std::unique_ptr<Child>> Start(std::vector<std::string> arguments,
                                                      const std::string& before_address);
  // Its figures are the sums over its six processes.
  static absl::StatusOr<std::unique_ptr<Child>> StartCluster(
      const ClusterFiles& files, const std::vector<std::string>& reeld_arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  const std::string& address() const { return address_; }
  double cpu_seconds() const;  // Of all its threads, in the kernel and out of it.
  int64_t resident_bytes() const;
  int64_t peak_bytes() const;
  // Asks it to end, and waits. Otherwise it is killed.
  void Stop();

 private:
  Child() = default;

  int64_t StatusBytes(const std::string& name) const;

  Scratch files_;
  pid_t pid_ = 0;
  std::vector<pid_t> measured_;
  std::string address_;
};

}  // namespace reel::bench
