// HTTP/1.1 on one thread, which moves bytes. Whatever may touch the disk is done on a pool.
#include "services/http/http_front.h"

#include <array>
#include <list>
#include <map>
#include <span>
#include <thread>
#include <utility>  // Boost 1.74's Asio uses it without including it.

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/post.hpp"
#include "boost/asio/ssl.hpp"
#include "boost/asio/steady_timer.hpp"
#include "boost/asio/write.hpp"
#include "boost/beast/core/buffers_to_string.hpp"
#include "boost/beast/http/chunk_encode.hpp"
#include "boost/beast/http/empty_body.hpp"
#include "boost/beast/http/fields.hpp"
#include "boost/beast/http/parser.hpp"
#include "boost/beast/http/rfc7230.hpp"

#include "core/base/status.h"
#include "services/http/exchange.h"
#include "services/runtime/descriptors.h"
#include "services/runtime/task_pool.h"

namespace reel {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using Tcp = asio::ip::tcp;
using Then = HttpExchange::Then;

// For a request to come, and for a client to take each part of a response.
constexpr std::chrono::seconds kPatience(30);
constexpr size_t kMaxHeadBytes = 16 << 10;

// Whether an Accept-Encoding header gives gzip, or failing that "*", a quality above 0.
bool TakesGzip(std::string_view accepted) {
  std::map<std::string, double> qualities;
  for (const auto& [coding, parameters] : http::ext_list({accepted.data(), accepted.size()})) {
    double& quality = qualities[absl::AsciiStrToLower(std::string(coding))] = 1;
    for (const auto& [name, value] : parameters) {
      if (boost::beast::iequals(name, "q") && !absl::SimpleAtod(std::string(value), &quality))
        quality = 0;
    }
  }
  return qualities[qualities.contains("gzip") ? "gzip" : "*"] > 0;
}

HttpRequest RequestOf(const http::request<http::empty_body>& parsed) {
  HttpRequest request{.method = std::string(parsed.method_string()),
                      .target = std::string(parsed.target()),
                      .is_version_1_0 = parsed.version() < 11,
                      .keep_alive = parsed.keep_alive()};
  for (const auto& field : parsed) {
    std::string& value = request.headers[absl::AsciiStrToLower(std::string(field.name_string()))];
    value += (value.empty() ? "" : ", ") + std::string(field.value());
  }
  request.takes_gzip = TakesGzip(request.Header("accept-encoding"));
  SplitAbsoluteTarget(request);
  return request;
}

// One output of an exchange, as the buffers that go on the wire.
class Serialiser {
 public:
  explicit Serialiser(HttpExchange::Output output) : output_(std::move(output)) {
    if (output_.head) AddHead(*output_.head);

    Body body = {asio::buffer(output_.prefix)};
    if (output_.body != nullptr) body[1] = asio::buffer(*output_.body);
    if (!output_.chunked) {
      Add(body);
      return;
    }
    if (asio::buffer_size(body) > 0) Add(chunk_.emplace(body));
    if (output_.ends_body) Add(last_chunk_.emplace());
  }

  Serialiser(const Serialiser&) = delete;
  Serialiser& operator=(const Serialiser&) = delete;

  // They are good for as long as this lives.
  std::span<const asio::const_buffer> buffers() const { return {buffers_.data(), buffers_.size()}; }
  Then then() const { return output_.then; }

 private:
  using Body = std::array<asio::const_buffer, 2>;

  void AddHead(const HttpHead& head) {
    http::response_header<> header;
    header.result(head.status);
    for (const auto& [name, value] : head.headers) header.insert(name, value);
    const http::fields::writer writer(header, header.version(), header.result_int());
    head_ = boost::beast::buffers_to_string(writer.get());
    buffers_.emplace_back(head_.data(), head_.size());
  }

  void Add(const auto& sequence) {
    for (const asio::const_buffer buffer : sequence) buffers_.push_back(buffer);
  }

  const HttpExchange::Output output_;
  std::string head_;
  std::optional<http::chunk_body<Body>> chunk_;
  std::optional<http::chunk_last<>> last_chunk_;
  absl::InlinedVector<asio::const_buffer, 12> buffers_;
};

class Connection;
// Those that are waiting for a request. The one that has waited longest is first.
using IdleConnections = std::list<Connection*>;

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(const HttpSite& site, TaskPool& pool, IdleConnections& idle, Tcp::socket socket,
             asio::ssl::context* tls)
      : site_(site),
        pool_(pool),
        idle_(idle),
        socket_(std::move(socket)),
        timer_(socket_.get_executor()) {
    if (tls != nullptr) tls_.emplace(socket_, *tls);
  }

  void Start() {
    error_code ignored;
    socket_.set_option(Tcp::no_delay(true), ignored);
    BecomeIdle();
    if (!tls_) return Read();
    tls_->async_handshake(
        asio::ssl::stream_base::server,
        [self = shared_from_this()](error_code error) { error ? self->Close() : self->Read(); });
  }

  // One that goes with the front may be part way through a body.
  ~Connection() {
    error_code ignored;
    if (is_version_1_0_) socket_.set_option(Tcp::socket::linger(true, 0), ignored);
  }

  void Close() {
    error_code ignored;
    socket_.close(ignored);
    timer_.cancel();
    StopBeingIdle();
    if (!busy_) exchange_.reset();
  }

 private:
  using Done = std::function<void(error_code, size_t)>;

  void BecomeIdle() {
    Allow(kPatience);
    idle_place_ = idle_.insert(idle_.end(), this);
  }

  void StopBeingIdle() {
    if (idle_place_) idle_.erase(*idle_place_);
    idle_place_.reset();
  }

  // One is kept pending during a response too, since that is how a viewer is found to have gone.
  void Read() {
    if (reading_ || gone_ || unparsed_.size() > kMaxHeadBytes) return;
    reading_ = true;
    const Done done = [this, alive = shared_from_this()](error_code error, size_t size) {
      reading_ = false;
      gone_ = error.failed();
      unparsed_.append(block_.data(), size);
      exchange_ == nullptr ? Parse() : Wake();
    };
    tls_ ? tls_->async_read_some(asio::buffer(block_), done)
         : socket_.async_read_some(asio::buffer(block_), done);
  }

  void Parse() {
    if (malformed_) {
      unparsed_.clear();
      return gone_ ? Close() : Read();
    }
    http::request_parser<http::empty_body> parser;
    parser.header_limit(kMaxHeadBytes);
    error_code error;
    const size_t used = parser.put(asio::buffer(unparsed_), error);
    if (error == http::error::need_more && !gone_) return Read();
    if (unparsed_.empty() || !socket_.is_open()) return Close();
    StopBeingIdle();
    unparsed_.erase(0, used);
    malformed_ = error.failed();
    HttpRequest request =
        malformed_ ? HttpRequest{.fault = error.message()} : RequestOf(parser.get());
    is_version_1_0_ = request.is_version_1_0;
    request.keep_alive = request.keep_alive && parser.is_done();  // No route reads a body.
    exchange_ =
        std::make_unique<HttpExchange>(site_, std::move(request), [this, weak = weak_from_this()] {
          if (woken_.exchange(true)) return;
          asio::post(executor_, [weak] {
            if (const std::shared_ptr<Connection> self = weak.lock()) self->Wake();
          });
        });
    Read();
    Poll();
  }

  void Wake() {
    woken_ = false;
    if (exchange_ != nullptr) busy_ ? void(missed_ = true) : Poll();
  }

  void Poll() {
    busy_ = true;
    missed_ = false;
    if (exchange_->is_nonblocking()) return Send(exchange_->Poll());
    Allow(std::chrono::years(1));
    pool_.Post([self = shared_from_this()]() mutable {
      HttpExchange::Output output = self->exchange_->Poll();
      const auto executor = self->executor_;
      asio::post(executor, [self = std::move(self), output = std::move(output)]() mutable {
        self->Send(std::move(output));
      });
    });
  }

  void Send(HttpExchange::Output output) {
    if (output.then == Then::kWait) {
      busy_ = false;
      if (gone_ || !socket_.is_open()) return Close();
      return missed_ ? Poll() : Allow(std::chrono::years(1));
    }
    const std::span<const asio::const_buffer> buffers =
        sending_.emplace(std::move(output)).buffers();
    const Done done = [this, alive = shared_from_this()](error_code error, size_t /*size*/) {
      const Then then = sending_->then();
      sending_.reset();
      busy_ = false;
      if (then == Then::kAbort) return Abort();
      if (!error && malformed_) return Linger();
      if (error || then == Then::kClose) return Close();
      if (then == Then::kPoll) return Poll();
      exchange_.reset();
      BecomeIdle();
      Parse();
    };
    Allow(kPatience);
    tls_ ? asio::async_write(*tls_, buffers, done) : asio::async_write(socket_, buffers, done);
  }

  // The timer also keeps alive a connection that has nothing else pending.
  void Allow(std::chrono::seconds time) {
    timer_.expires_after(time);
    timer_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled) self->Abort();
    });
  }

  // A client of HTTP/1.0 takes an orderly close for the end of the body, so it is sent a reset.
  void Abort() {
    error_code ignored;
    if (exchange_ != nullptr && is_version_1_0_)
      socket_.set_option(Tcp::socket::linger(true, 0), ignored);
    Close();
  }

  // Closing with bytes unread would reset the connection, and the client might lose its answer. So
  // those of a malformed request are read and dropped, until the client closes or time runs out.
  void Linger() {
    error_code ignored;
    socket_.shutdown(Tcp::socket::shutdown_send, ignored);
    exchange_.reset();
    BecomeIdle();
    Parse();
  }

  const HttpSite& site_;
  TaskPool& pool_;
  IdleConnections& idle_;
  std::optional<IdleConnections::iterator> idle_place_;
  Tcp::socket socket_;
  const Tcp::socket::executor_type executor_ = socket_.get_executor();
  std::optional<asio::ssl::stream<Tcp::socket&>> tls_;
  asio::steady_timer timer_;
  std::array<char, 2048> block_{};
  std::string unparsed_;
  bool reading_ = false;
  bool malformed_ = false;
  bool is_version_1_0_ = false;
  bool gone_ = false;    // The client has closed its side.
  bool busy_ = false;    // Polling or writing.
  bool missed_ = false;  // A wake, while it was busy.
  std::atomic<bool> woken_ = false;
  std::optional<Serialiser> sending_;
  std::unique_ptr<HttpExchange> exchange_;  // After all that it wakes.
};

class HttpFront final : public Front {
 public:
  // Throws what Asio does.
  HttpFront(HttpSite site, const Address& address, const std::optional<TlsIdentity>& tls)
      : site_(std::move(site)),
        acceptor_(io_, *Tcp::resolver(io_)
                            .resolve(address.host, std::to_string(address.port),
                                     Tcp::resolver::numeric_service)
                            .begin()),
        address_{address.host, acceptor_.local_endpoint().port()} {
    if (tls) {
      tls_.emplace(asio::ssl::context::tls_server);
      SSL_CTX_set_min_proto_version(tls_->native_handle(), TLS1_2_VERSION);
      tls_->use_certificate_chain(asio::buffer(tls->certificates));
      tls_->use_private_key(asio::buffer(tls->private_key), asio::ssl::context::pem);
    }
    Accept();
    thread_ = std::jthread([this] { io_.run(); });
  }

  ~HttpFront() override { io_.stop(); }

  Address address() const override { return address_; }

 private:
  void Accept() {
    acceptor_.async_accept([this](error_code error, Tcp::socket socket) {
      if (!error) Serve(std::move(socket));
      // With no descriptor at all, accepting again at once would spin.
      pause_.expires_after(Duration(error ? 100 : 0));
      pause_.async_wait([this](error_code /*error*/) { Accept(); });
    });
  }

  void Serve(Tcp::socket socket) {
    // Room is made for the next connection, at the cost of whichever has been idle longest.
    if (!idle_.empty() && !HasDescriptorFor(Port::kHttp)) idle_.front()->Close();
    if (!IsWithinShare(socket.native_handle(), Port::kHttp))
      return site_.node.NoteRefusedConnection("HTTP");
    std::make_shared<Connection>(site_, pool_, idle_, std::move(socket), tls_ ? &*tls_ : nullptr)
        ->Start();
  }

  const HttpSite site_;
  std::optional<asio::ssl::context> tls_;
  IdleConnections idle_;
  asio::io_context io_{1};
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
