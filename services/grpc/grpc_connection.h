// One HTTP/2 connection. It moves bytes between its socket and nghttp2, and makes a call of each
// stream.
//
// gRPC's own server does the same job at about three times the cost for each message, which would
// be most of what the service costs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "services/grpc/event_loop.h"
#include "services/grpc/grpc_call.h"

namespace reel {

// It runs on its event loop. Its pending operations keep it alive.
class GrpcConnection : public std::enable_shared_from_this<GrpcConnection> {
 public:
  // The site, the loop and the TLS context must outlive it. `tls` is null for plain TCP.
  GrpcConnection(GrpcSite& site, EventLoop& loop, Tcp::socket socket, asio::ssl::context* tls);

  void Start();
  // Cancels its calls.
  void Close();

  // These are for its calls.

  nghttp2_session* session() const { return session_.get(); }
  // Sends what they have queued, as soon as the socket takes it.
  void Flush();
  // A health check must work when the node has no room, so each connection limits its own calls
  // that need no token.
  absl::StatusOr<std::shared_ptr<void>> ReserveTokenlessCall() const;

 private:
  struct Callbacks;

  void Read();
  void OnRead(AsioError error, size_t size);
  void OnWritten(AsioError error);
  void RunReadyCalls();
  // A node that is stopping exits once no call has a slot. A closed socket answers the client's
  // next frame with a reset, which destroys what the client has yet to read. So a call that ends
  // then keeps its slot until the client has answered a ping that was sent after it.
  void HoldUntilReceived(const Node::CallSlot& slot);
  void AskForReceipt();
  void OnReceipt();
  // Pings a peer that has been silent for a while, and then closes if it stays so.
  void CheckAliveLater();

  GrpcSite& site_;
  EventLoop& loop_;
  Tcp::socket socket_;
  std::unique_ptr<asio::ssl::stream<Tcp::socket&>> tls_;
  std::unique_ptr<nghttp2_session, void (*)(nghttp2_session*)> session_{nullptr,
                                                                        nghttp2_session_del};

  std::unordered_map<int32_t, std::shared_ptr<GrpcCall>> calls_;  // By stream.
  // Those to which something has happened. No call runs from within one of nghttp2's callbacks.
  std::vector<std::shared_ptr<GrpcCall>> ready_;
  const std::shared_ptr<void> tokenless_calls_ = std::make_shared<char>();  // Each has a copy.
  std::vector<Node::CallSlot> unreceived_calls_;  // In the order in which they ended.
  std::ptrdiff_t calls_in_receipt_ = 0;           // How many of them the ping under way follows.

  std::vector<uint8_t> read_buffer_;
  bool reading_ = false;
  std::string writing_;  // Empty unless a write is under way.

  asio::steady_timer timer_;
  bool heard_ = false;  // Whether a frame has come since the last check.
  bool pinged_ = true;  // A new connection gets no ping, and so only one interval.
};

}  // namespace reel
