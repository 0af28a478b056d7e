// Accepts TCP connections, on a thread of its own. It outlasts a shortage of file descriptors.
#pragma once

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"

#include "core/base/address.h"

namespace reel {

class Listener {
 public:
  // Listens on every address that the host has. Either wildcard stands for both IPv4 and IPv6.
  static absl::StatusOr<std::unique_ptr<Listener>> Bind(const Address& address);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  uint16_t port() const { return port_; }
  // `on_accept` takes ownership of each connection's socket, which is non-blocking and has Nagle's
  // delay off.
  void Start(std::function<void(int socket)> on_accept);

 private:
  Listener() = default;

  absl::Status BindTo(const std::string& host);
  void Run(const std::stop_token& stop, const std::function<void(int)>& on_accept) const;

  uint16_t port_ = 0;
  std::vector<int> sockets_;
  std::jthread thread_;
};

}  // namespace reel
