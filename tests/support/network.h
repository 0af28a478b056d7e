// Real sockets on loopback: a service to test against, and a connection that can be made to fail.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "reel/source.h"
#include "services/access/grant.h"
#include "services/access/key.h"
#include "tests/support/sockets.h"
#include "tests/support/system.h"

namespace reel {
class Front;
class Node;
}  // namespace reel

namespace reel::test {

// The service's own fronts over a real RocksDB, in this process, with a clock that only the
// test moves.
class TestService {
 public:
  enum Access { kOpen, kWithTokens };

  explicit TestService(Access access = kOpen, const std::string& toml = "");
  ~TestService();

  void Stop();
  void Start();  // On the same store and ports.
  void Pass(Duration time) { now_ms_ += time.count(); }

  int64_t now_ms() const { return now_ms_; }
  // Sets the wall clock alone. A service that is started afterwards takes its time from that.
  void StepClock(Duration step) { clock_step_ms_ += step.count(); }
  // Lets the time go by for which a silent match is waited for, with no stall.
  void AwaitAbandonment(const std::string& match);

  static const Key& key();
  // Unless the grant says otherwise, it is good for a year.
  std::string Token(Grant grant) const;
  std::unique_ptr<Service> As(const Grant& grant) const;

  std::string address() const { return ClientAddress(grpc_address_, http_address_); }
  Service& client() { return *client_; }  // An admin.
  const std::string& http() const { return http_address_; }
  Node& node() { return *node_; }

 private:
  const Access access_;
  TempDir data_;
  const std::string config_;
  std::atomic<int64_t> now_ms_ = 1'000'000;
  std::atomic<int64_t> clock_step_ms_ = 0;
  std::string grpc_address_ = "127.0.0.1:0";
  std::string http_address_ = "127.0.0.1:0";
  std::list<ReservedPort> reserved_ports_;
  std::unique_ptr<Node> node_;
  std::unique_ptr<Front> front_;
  std::unique_ptr<Front> http_;
  std::unique_ptr<Service> client_;
};

// Relays connections to a loopback address. Its own address is a URL if that is.
class Relay {
 public:
  explicit Relay(const std::string& target);
  ~Relay();

  const std::string& address() const { return address_; }
  // From now until the next Cut, what goes that way is thrown away.
  void LoseRequests() { lose_requests_ = true; }
  void LoseReplies() { lose_replies_ = true; }
  size_t lost_bytes() const { return lost_bytes_; }
  size_t relayed_bytes() const { return relayed_bytes_; }
  // Drops the connections, and relays the next ones faithfully.
  void Cut();
  // So many connections are reset once they have said something, as by a load balancer.
  void ResetNext(int connections) { resets_ = connections; }
  int closed_connections() const { return closed_; }  // Of those that were relayed.

 private:
  using Ends = std::array<int, 2>;  // The client's socket, and the target's.

  void Run(const std::string& target);
  void Accept(const std::string& target);
  // Passes on what has come from one end. Returns false once the connection is over.
  bool Forward(const Ends& ends, int from);
  void Close(const Ends& ends);

  std::string address_;
  int listener_;
  std::vector<Ends> connections_;
  std::atomic<int> resets_ = 0;
  std::atomic<int> closed_ = 0;
  std::atomic<bool> lose_requests_ = false;
  std::atomic<bool> lose_replies_ = false;
  std::atomic<bool> cut_ = false;
  std::atomic<bool> stopping_ = false;
  std::atomic<size_t> lost_bytes_ = 0;
  std::atomic<size_t> relayed_bytes_ = 0;
  std::jthread thread_;
};

struct HttpReply {
  std::string Header(const std::string& name) const;  // Empty if it is absent.

  int status = 0;
  std::string head;
  std::string body;
  bool whole = true;  // A chunked body had its last chunk.
};

// Each of the headers ends with CRLF.
HttpReply Get(const std::string& address, const std::string& target,
              const std::string& headers = "");

HttpReply Request(const std::string& address, std::string_view method, const std::string& target,
                  const std::string& body, const std::string& headers);

// Posts a call as docs/api.md says to. Each of the headers ends with CRLF.
HttpReply Post(const std::string& address, std::string_view method, const std::string& body,
               const std::string& headers = "");

// The messages of a body in which each has its size before it.
std::vector<std::string> MessagesIn(std::string_view body);

double Metric(const std::string& http_address, const std::string& name);

}  // namespace reel::test
