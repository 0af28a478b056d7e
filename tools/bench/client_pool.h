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

// One thread at a time may use it. Making one raises the process's limit on open files.
class ClientPool {
 public:
  using MessageHandler =
      std::function<void(size_t client, uint32_t call, std::string_view message)>;

  ClientPool();
  ClientPool(const ClientPool&) = delete;
  ClientPool& operator=(const ClientPool&) = delete;
  ~ClientPool();

  // Connects a new client to the address's port on loopback. Clients are numbered from 0.
  absl::Status Add(const std::string& address, std::unique_ptr<ClientProtocol> protocol);
  // Sends all that the client has queued, in one write.
  absl::Status Flush(size_t client);
  // Reads what has come, or waits a millisecond for it. It fails if any client is cut off.
  absl::Status Poll(const MessageHandler& on_message);

  size_t size() const { return connections_.size(); }
  // Requires: the client was added with a protocol of this type.
  template <class Protocol>
  Protocol& at(size_t client) {
    return static_cast<Protocol&>(*connections_[client].protocol);
  }

 private:
  struct Connection {
    int socket;
    std::unique_ptr<ClientProtocol> protocol;
    std::string unparsed;
  };

  int epoll_;
  std::vector<Connection> connections_;
};

}  // namespace reel::bench
