#include <thread>
#include <utility>  // Boost 1.74's Asio uses it without including it.

#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/steady_timer.hpp"
#include "boost/beast/core.hpp"
#include "boost/beast/http.hpp"

#include "services/fronts/front.h"
#include "services/node.h"

namespace reel {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using Request = http::request<http::empty_body>;
using Response = http::response<http::string_body>;
using Tcp = asio::ip::tcp;

Response Plain(http::status status, const std::string& text) {
  Response response(status, 11, text + "\n");
  response.set(http::field::content_type, "text/plain; charset=utf-8");
  response.set("X-Content-Type-Options", "nosniff");
  response.prepare_payload();
  return response;
}

Response Respond(const Node& node, const Request& request) {
  if (request.target().substr(0, request.target().find('?')) != "/healthz") {
    return Plain(http::status::not_found, "not found");
  }
  if (request.method() != http::verb::get && request.method() != http::verb::head) {
    Response response = Plain(http::status::method_not_allowed, "only GET and HEAD are allowed");
    response.set(http::field::allow, "GET, HEAD");
    return response;
  }
  return node.health().ok()
             ? Plain(http::status::ok, "ok")
             : Plain(http::status::service_unavailable, "the store cannot be written");
}

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(const Node& node, Tcp::socket socket) : node_(node), stream_(std::move(socket)) {}

  void Read() {
    request_ = {};
    stream_.expires_after(std::chrono::seconds(30));
    http::async_read(stream_, buffer_, request_,
                     [self = shared_from_this()](error_code error, size_t /*bytes*/) {
                       if (!error) self->Answer();
                     });
  }

 private:
  void Answer() {
    response_ = Respond(node_, request_);
    response_.keep_alive(request_.keep_alive());
    if (request_.method() == http::verb::head) response_.body().clear();
    http::async_write(stream_, response_,
                      [self = shared_from_this()](error_code error, size_t /*bytes*/) {
                        if (!error && self->response_.keep_alive()) self->Read();
                      });
  }

  const Node& node_;
  boost::beast::tcp_stream stream_;
  boost::beast::flat_buffer buffer_;
  Request request_;
  Response response_;
};

class HttpFront final : public Front {
 public:
  // Throws what Asio does.
  HttpFront(const Node& node, const Address& address)
      : node_(node),
        acceptor_(io_, *Tcp::resolver(io_)
                            .resolve(address.host, std::to_string(address.port),
                                     Tcp::resolver::numeric_service)
                            .begin()),
        address_{address.host, acceptor_.local_endpoint().port()} {
    Accept();
    thread_ = std::jthread([this] { io_.run(); });
  }

  ~HttpFront() override { io_.stop(); }

  Address address() const override { return address_; }

 private:
  void Accept() {
    acceptor_.async_accept([this](error_code error, Tcp::socket socket) {
      if (!error) std::make_shared<Connection>(node_, std::move(socket))->Read();
      // Out of descriptors, accepting again at once would spin.
      pause_.expires_after(Duration(error ? 100 : 0));
      pause_.async_wait([this](error_code /*error*/) { Accept(); });
    });
  }

  const Node& node_;
  asio::io_context io_{1};
  Tcp::acceptor acceptor_;
  asio::steady_timer pause_{io_};
  Address address_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Front>> ServeHttp(Node& node, const Address& address) {
  try {
    return std::make_unique<HttpFront>(node, address);
  } catch (const boost::system::system_error& failure) {
    return Unavailable("cannot listen for HTTP on {}: {}", address.ToString(),
                       failure.code().message());
  }
}

}  // namespace reel
