// Thousands of subscribers on one thread, each on a connection of its own. They speak just enough
// of each protocol, since as many real clients would leave the server no processor to be measured
// on.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace reel::bench {

class Protocol {
 public:
  using Deliver = std::function<void(std::string_view message)>;

  virtual ~Protocol() = default;

  virtual std::string Greeting() const = 0;
  // Takes what is whole off the front of `bytes`, and appends whatever must be said in answer.
  virtual absl::Status Parse(std::string_view& bytes, std::string& answer,
                             const Deliver& deliver) = 0;
};

std::unique_ptr<Protocol> GrpcStream(std::string_view route, std::string_view request,
                                     std::string_view token);
// With no subject, it only keeps the connection alive.
std::unique_ptr<Protocol> NatsSubscription(std::string subject);
std::string NatsPublication(std::string_view subject, std::string_view message);

class Crowd {
 public:
  Crowd();
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;
  ~Crowd();

  // To a port on loopback. Members are numbered from 0.
  absl::Status Join(const std::string& address, std::unique_ptr<Protocol> protocol);
  absl::Status Send(size_t member, std::string_view bytes) const;
  // Reads what has come, or waits a millisecond for it. It fails if any member is cut off.
  absl::Status Listen(const std::function<void(size_t member, std::string_view message)>& hear);

  size_t size() const { return members_.size(); }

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
