#include "services/http/http_front.h"

#include <thread>
#include <utility>

#include "boost/asio/ip/host_name.hpp"

#include "core/base/status.h"
#include "services/http/boost.h"
#include "services/http/connection.h"
#include "services/runtime/descriptors.h"
#include "services/runtime/task_pool.h"

namespace reel {
namespace {

// Throws what Asio does.
Tcp::endpoint ResolveEndpoint(asio::io_context& io, const Address& address) {
  Tcp::resolver resolver(io);
  return *resolver
              .resolve(address.host, std::to_string(address.port), Tcp::resolver::numeric_service)
              .begin();
}

// Accepts connections, and runs them all on one thread.
class HttpFront final : public Front {
 public:
  // Throws what Asio does.
  HttpFront(HttpSite site, const Address& address, const std::optional<TlsIdentity>& tls)
      : site_(std::move(site)),
        acceptor_(io_, ResolveEndpoint(io_, address)),
        address_{address.host, acceptor_.local_endpoint().port()} {
    if (tls) tls_ = TlsContextOf(*tls);
    // An address that stands for all of the machine's is of no use in a link.
    Address reachable = address_;
    if (acceptor_.local_endpoint().address().is_unspecified()) {
      reachable.host = asio::ip::host_name();
    }
    site_.node.SetHttpUrl(fmt::format("{}://{}/", tls ? "https" : "http", reachable.ToString()));
    Accept();
    thread_ = std::jthread([this] { io_.run(); });
  }

  ~HttpFront() override { io_.stop(); }

  Address address() const override { return address_; }

 private:
  void Accept() {
    acceptor_.async_accept([this](AsioError error, Tcp::socket socket) {
      if (!error) Serve(std::move(socket));
      // With no descriptor at all, accepting again at once would spin.
      pause_.expires_after(Duration(error ? 100 : 0));
      pause_.async_wait([this](AsioError /*error*/) { Accept(); });
    });
  }

  void Serve(Tcp::socket socket) {
    // Room is made for the next connection, at the cost of whichever has been idle longest.
    if (!idle_.empty() && !HasDescriptorFor(Port::kHttp)) idle_.front()->Close();
    if (!IsWithinShare(socket.native_handle(), Port::kHttp)) {
      site_.node.NoteRefusedConnection("HTTP");
      return;
    }
    asio::ssl::context* tls = tls_ ? &*tls_ : nullptr;
    std::make_shared<HttpConnection>(site_, pool_, idle_, std::move(socket), tls)->Start();
  }

  const HttpSite site_;
  std::optional<asio::ssl::context> tls_;
  HttpConnection::IdleList idle_;
  asio::io_context io_{/*concurrency_hint=*/1};
  Tcp::acceptor acceptor_;
  asio::steady_timer pause_{io_};
  Address address_;
  TaskPool pool_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Front>> ServeHttp(Node& node, const Address& address,
                                                 const std::optional<TlsIdentity>& tls) {
  REEL_ASSIGN_OR_RETURN(Assets assets, LoadAssets(node.options().config.http.viewer));
  try {
    return std::make_unique<HttpFront>(HttpSite{node, std::move(assets)}, address, tls);
  } catch (const boost::system::system_error& failure) {
    return Unavailable("cannot listen for HTTP on {}: {}", address.ToString(),
                       failure.code().message());
  }
}

}  // namespace reel
