// The parts of Boost that the HTTP front uses. They are slow to compile, so no header that another
// folder uses may include this one.
#pragma once

#include <utility>  // Boost 1.74's Asio uses it without including it.

#include "boost/beast/core/buffers_to_string.hpp"
#include "boost/beast/http/chunk_encode.hpp"
#include "boost/beast/http/fields.hpp"
#include "boost/beast/http/parser.hpp"
#include "boost/beast/http/rfc7230.hpp"
#include "boost/beast/http/string_body.hpp"

#include "services/net/asio.h"

namespace reel {

namespace beast = boost::beast;

}  // namespace reel
