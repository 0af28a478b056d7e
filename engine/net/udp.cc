#include "boost/asio/ip/udp.hpp"

#include <poll.h>

#include <array>
#include <utility>

#include "boost/asio/io_context.hpp"

#include "core/base/address.h"
#include "engine/socket.h"

namespace reel::engine {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using boost::system::error_code;

std::string TextOf(const udp::endpoint& endpoint) {
  return Address{endpoint.address().to_string(), endpoint.port()}.ToString();
}

absl::StatusOr<udp::endpoint> EndpointOf(std::string_view numeric) {
  REEL_ASSIGN_OR_RETURN(const Address address, Address::Parse(numeric));
  error_code error;
  const asio::ip::address host = asio::ip::make_address(address.host, error);
  if (error) return InvalidArgument("{} is not a numeric address", Quoted(numeric));
  return udp::endpoint(host, address.port);
}

class UdpSocket final : public Socket {
 public:
  static absl::StatusOr<std::unique_ptr<Socket>> Bind(const udp::endpoint& endpoint) {
    auto opened = std::make_unique<UdpSocket>();
    error_code error;
    opened->socket_.open(endpoint.protocol(), error);
    if (!error) opened->socket_.non_blocking(true, error);
    if (!error) opened->socket_.bind(endpoint, error);
    if (error) return Unavailable("cannot listen on UDP {}: {}", TextOf(endpoint), error.message());
    return opened;
  }

  std::string address() const override { return TextOf(socket_.local_endpoint()); }

  void Send(const std::string& to, std::string_view bytes) override {
    const absl::StatusOr<udp::endpoint> endpoint = EndpointOf(to);
    error_code lost;
    if (endpoint.ok()) {
      socket_.send_to(asio::buffer(bytes.data(), bytes.size()), *endpoint, 0, lost);
    }
  }

  std::optional<Datagram> Receive() override {
    // A longer datagram is cut to one byte over the limit, so the caller can tell and reject it.
    std::array<char, kMaxDatagramBytes + 1> bytes;
    udp::endpoint from;
    error_code error;
    const size_t size = socket_.receive_from(asio::buffer(bytes), from, 0, error);
    if (error) return std::nullopt;
    return Datagram{TextOf(from), std::string(bytes.data(), size)};
  }

  void Wait(Time timeout) override {
    pollfd readable{.fd = socket_.native_handle(), .events = POLLIN};
    poll(&readable, 1,
         static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count()));
  }

 private:
  asio::io_context context_;
  udp::socket socket_{context_};
};

}  // namespace

absl::StatusOr<std::string> ResolveUdp(std::string_view address) {
  REEL_ASSIGN_OR_RETURN(const Address parsed, Address::Parse(address));
  asio::io_context context;
  error_code error;
  const auto found = udp::resolver(context).resolve(parsed.host, std::to_string(parsed.port),
                                                    udp::resolver::numeric_service, error);
  if (error) return NotFound("cannot find {}: {}", Quoted(parsed.host), error.message());
  // A name such as localhost has both kinds, and servers listen on IPv4 unless told otherwise.
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return TextOf(entry.endpoint());
  }
  return TextOf(found.begin()->endpoint());
}

absl::StatusOr<std::unique_ptr<Socket>> OpenUdp(std::string_view address) {
  REEL_ASSIGN_OR_RETURN(const std::string numeric, ResolveUdp(address));
  REEL_ASSIGN_OR_RETURN(const udp::endpoint endpoint, EndpointOf(numeric));
  return UdpSocket::Bind(endpoint);
}

absl::StatusOr<std::unique_ptr<Socket>> OpenUdpToward(const std::string& address) {
  REEL_ASSIGN_OR_RETURN(const udp::endpoint peer, EndpointOf(address));
  return UdpSocket::Bind(peer.address().is_loopback() ? udp::endpoint(peer.address(), 0)
                                                      : udp::endpoint(peer.protocol(), 0));
}

}  // namespace reel::engine
