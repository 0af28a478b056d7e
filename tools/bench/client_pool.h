// Thousands of clients on one thread, each on a connection of its own.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

#include "tools/bench/protocols.h"

namespace reel::bench {

class Crowd {
 public:
  using Hear = std::function<void(size_t member, uint32_t call, std::string_view message)>;

  Crowd();
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;
  ~Crowd();

  // To a port on loopback. Members are numbered from 0.
  absl::Status Join(const std::string& address, std::unique_ptr<Protocol> protocol);
  // Sends what the member has to say.
  absl::Status Flush(size_t member);
  // Reads what has come, or waits a millisecond for it. It fails if any member is cut off.
  absl::Status Listen(const Hear& hear);

  size_t size() const { return members_.size(); }
  template <class Kind>
  Kind& at(size_t member) {
    return static_cast<Kind&>(*members_[member].protocol);
  }

 private:
  struct Member {
    int socket;
    std::unique_ptr<Protocol> protocol;
    std::string unparsed;
  };

  int epoll_;
  std::vector<Member> members_;
};

}  // namespace reel::bench
