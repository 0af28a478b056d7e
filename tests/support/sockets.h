// Plain sockets on loopback.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace reel::test {

// To a loopback address or a socket's path. If it fails, so does the first read.
int Dial(const std::string& address);
int ListenOnLoopback(std::string& address);  // On a free port.

struct ExchangeOptions {
  bool then_hang_up = false;
  std::optional<std::string> until;  // Stop listening once this has come.
};

// Sends the bytes to a loopback address or a socket's path, and gives all that comes back until it
// closes.
std::string Exchange(const std::string& address, const std::string& request,
                     const ExchangeOptions& options = {});

// Connections that say nothing.
class IdleConnections {
 public:
  IdleConnections(const std::string& address, int count);
  IdleConnections(const IdleConnections&) = delete;
  IdleConnections& operator=(const IdleConnections&) = delete;
  ~IdleConnections();

 private:
  std::vector<int> sockets_;
};

// Keeps a stopped server's port for when it starts again. The kernel would otherwise be free to
// give it to a test that runs alongside. Connections to it are still refused.
class ReservedPort {
 public:
  explicit ReservedPort(const std::string& address);
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;
  ~ReservedPort();

 private:
  const int socket_;
};

// Stands in for an HTTP service. It answers one request on each connection.
class MockHttp {
 public:
  // Is given a whole request, and gives a whole response.
  using Handler = std::function<std::string(const std::string& request)>;

  explicit MockHttp(Handler handler);
  ~MockHttp();

  static std::string Response(int status, const std::string& body);

  std::string url() const { return "http://" + address_; }
  std::vector<std::string> requests() const;

 private:
  void Serve(int client);

  const Handler handler_;
  std::string address_;
  const int listener_;
  mutable std::mutex mutex_;
  std::vector<std::string> requests_;
  std::jthread thread_;
};

}  // namespace reel::test
