// The parts of Asio that the fronts use. They are slow to compile, so no header that another folder
// uses may include this one.
#pragma once

#include <utility>  // Boost 1.74's Asio uses it without including it.

#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/post.hpp"
#include "boost/asio/ssl.hpp"
#include "boost/asio/steady_timer.hpp"
#include "boost/asio/write.hpp"

#include "services/net/tls.h"

namespace reel {

namespace asio = boost::asio;
using AsioError = boost::system::error_code;
using Tcp = asio::ip::tcp;

// Throws what Asio does.
inline asio::ssl::context TlsContextOf(const TlsIdentity& identity) {
  asio::ssl::context context(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  context.use_certificate_chain(asio::buffer(identity.certificates));
  context.use_private_key(asio::buffer(identity.private_key), asio::ssl::context::pem);
  return context;
}

}  // namespace reel
