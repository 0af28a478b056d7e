// A server that a benchmark starts, measures and stops.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace reel::bench {

// A new directory, which goes with all that is in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

class Child {
 public:
  // The program is looked for beside this one, and then on the PATH. It is ready once it has
  // printed `before_address` and the address on which it listens.
  static absl::StatusOr<std::unique_ptr<Child>> Start(std::vector<std::string> arguments,
                                                      const std::string& before_address);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  const std::string& address() const { return address_; }
  double cpu_seconds() const;  // Of all its threads, in the kernel and out of it.
  int64_t resident_bytes() const;

 private:
  Child() = default;

  Scratch files_;
  pid_t pid_ = 0;
  std::string address_;
};

}  // namespace reel::bench
