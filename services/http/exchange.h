// One HTTP request and its response, free of any socket.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/strings/match.h"

#include "services/http/assets.h"
#include "services/http/level_cache.h"
#include "services/http/message.h"
#include "services/node/node.h"

namespace reel {

// What all of a front's exchanges share.
struct HttpSite {
  Node& node;
  Assets assets;
  std::unique_ptr<LevelCache> levels = std::make_unique<LevelCache>();
};

// For one thread at a time. Like a Reply, it never waits, and is polled again when it is woken.
class HttpExchange {
 public:
  // What the connection is to do once it has sent an output.
  enum class NextStep {
    kPoll,
    kWait,      // There is nothing to send. Poll again when woken.
    kReadBody,  // Give the request's body to SetBody, and poll again.
    kNextRequest,
    kClose,
    kAbort,  // Close so that the client can tell that the body was cut off.
  };

  // What to send next. The front adds HTTP's own framing.
  struct Output {
    std::optional<HttpHead> head;
    std::string prefix;  // These three are the body, in order.
    SharedMessage body;
    std::string suffix;
    bool chunked = false;
    bool ends_body = false;
    NextStep next = NextStep::kPoll;
  };

  virtual ~HttpExchange() = default;

  virtual Output Poll() = 0;
  // Whether the next poll needs only memory, so that the front's own thread may make it.
  virtual bool is_nonblocking() const = 0;
  virtual void SetBody(absl::StatusOr<std::string>&& /*body*/) {}

 protected:
  // The output that has the body read. A client may be waiting to be told to send it.
  static Output ReadBodyOf(const HttpRequest& request) {
    Output output{.next = NextStep::kReadBody};
    if (absl::EqualsIgnoreCase(std::string(request.Header("expect")), "100-continue")) {
      output.head = HttpHead{.status = 100};
    }
    return output;
  }
};

}  // namespace reel
