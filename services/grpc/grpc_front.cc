#include "services/grpc/grpc_front.h"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <latch>
#include <utility>

#include "core/base/status.h"
#include "services/grpc/grpc_connection.h"
#include "services/net/listener.h"
#include "services/runtime/descriptors.h"

namespace reel {
namespace {

int ChooseHttp2(SSL* /*connection*/, const unsigned char** chosen, unsigned char* chosen_size,
                const unsigned char* offered, unsigned offered_size, void* /*argument*/) {
  constexpr int kChoseHttp2 = 1;
  const int result = nghttp2_select_next_protocol(const_cast<unsigned char**>(chosen), chosen_size,
                                                  offered, offered_size);
  return result == kChoseHttp2 ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

// Accepts connections, and deals them out to event loops. There is a loop for each core but one,
// which is left to the store's writer.
class GrpcFront final : public Front {
 public:
  // Throws what Asio does.
  GrpcFront(Node& node, std::unique_ptr<Listener> listener, const std::string& host,
            const std::optional<TlsIdentity>& tls)
      : site_{node},
        address_{host, listener->port()},
        loops_(std::clamp(std::thread::hardware_concurrency(), 2U, 17U) - 1),
        listener_(std::move(listener)) {
    if (tls) {
      tls_ = TlsContextOf(*tls);
      SSL_CTX_set_alpn_select_cb(tls_->native_handle(), ChooseHttp2, nullptr);
    }
    listener_->Start([this](int socket) { Serve(socket); });
  }

  ~GrpcFront() override {
    listener_.reset();
    std::latch closed(std::ssize(loops_));
    for (EventLoop& loop : loops_) {
      loop.Post([&] {
        while (!loop.connections().empty()) (*loop.connections().begin())->Close();
        closed.count_down();
      });
    }
    closed.wait();
    for (size_t left = site_.calls; left > 0; left = site_.calls) site_.calls.wait(left);
  }

  Address address() const override { return address_; }

 private:
  void Serve(int descriptor) {
    if (!IsWithinShare(descriptor, Port::kGrpc)) {
      close(descriptor);
      site_.node.NoteRefusedConnection("gRPC");
      return;
    }
    EventLoop& loop = loops_[connections_++ % loops_.size()];
    loop.Post([this, &loop, descriptor] {
      Tcp::socket socket(loop.io());
      AsioError error;
      socket.assign(Tcp::v6(), descriptor, error);  // Nothing depends on which family is given.
      if (error) {
        close(descriptor);
        return;
      }
      asio::ssl::context* tls = tls_ ? &*tls_ : nullptr;
      std::make_shared<GrpcConnection>(site_, loop, std::move(socket), tls)->Start();
    });
  }

  GrpcSite site_;
  const Address address_;
  std::optional<asio::ssl::context> tls_;
  std::deque<EventLoop> loops_;
  size_t connections_ = 0;  // How many there have been.
  std::unique_ptr<Listener> listener_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Front>> ServeGrpc(Node& node, const Address& address,
                                                 const std::optional<TlsIdentity>& tls) {
  const std::string doing = "cannot listen for gRPC on " + address.ToString();
  absl::StatusOr<std::unique_ptr<Listener>> listener = Listener::Bind(address);
  REEL_RETURN_IF_ERROR(At(doing, listener.status()));
  try {
    return std::make_unique<GrpcFront>(node, *std::move(listener), address.host, tls);
  } catch (const boost::system::system_error& failure) {
    return Unavailable("{}: {}", doing, failure.code().message());
  }
}

}  // namespace reel
