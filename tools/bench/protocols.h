// The least of each protocol that a benchmark needs. As many real clients would leave the server no
// processor to be measured on.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace reel::bench {

class Protocol {
 public:
  // `call` is 0 but in gRPC.
  using Deliver = std::function<void(uint32_t call, std::string_view message)>;

  virtual ~Protocol() = default;

  // Takes what is whole off the front of `bytes`.
  virtual absl::Status Parse(std::string_view& bytes, const Deliver& deliver) = 0;

  std::string unsent;
};

// HTTP/2 (RFC 9113). A call that ends with any status but OK is a failure of the connection.
class Grpc final : public Protocol {
 public:
  Grpc();

  uint32_t Open(std::string_view route, std::string_view token);
  // Only one call at a time may send more than flow control allows.
  void Send(uint32_t call, std::string_view message, bool last);
  size_t open_calls() const { return calls_.size(); }

  absl::Status Parse(std::string_view& bytes, const Deliver& deliver) override;

 private:
  struct Call {
    int64_t sent = 0;  // Less what has been granted again.
    std::string unsent;
    bool last = false;
    std::string received;
  };

  void Pump(uint32_t id, Call& call);
  absl::Status Take(char type, char flags, uint32_t id, std::string_view body,
                    const Deliver& deliver);

  std::map<uint32_t, Call> calls_;
  uint32_t next_id_ = 1;
  int64_t window_ = 65'535;
  int64_t call_window_ = 65'535;
};

class Nats final : public Protocol {
 public:
  void Subscribe(std::string_view subject);
  void Publish(std::string_view subject, std::string_view message);
  absl::Status Parse(std::string_view& bytes, const Deliver& deliver) override;

  Nats() { unsent = "CONNECT {\"verbose\":false}\r\n"; }
};

// Each reply is delivered whole, as it came.
class Redis final : public Protocol {
 public:
  void Command(std::initializer_list<std::string_view> words);
  absl::Status Parse(std::string_view& bytes, const Deliver& deliver) override;
};

}  // namespace reel::bench
