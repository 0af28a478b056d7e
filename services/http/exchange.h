// One HTTP request and its response, free of any socket: who may ask, what caches may keep, and the
// bytes that go out.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "services/http/api.h"
#include "services/http/assets.h"
#include "services/routes/server_call.h"

namespace reel {

struct HttpSite {
  Node& node;
  Assets assets;
};

// For one thread at a time. Like a Reply, it never waits, and is polled again when it is woken.
class HttpExchange {
 public:
  enum class Then { kPoll, kWait, kNextRequest, kClose, kAbort };

  // What to send next. The front adds HTTP's own framing.
  struct Output {
    std::optional<HttpHead> head;
    std::string prefix;  // The start of the body, which goes before `body`.
    SharedMessage body;
    bool chunked = false;
    bool ends_body = false;
    Then then = Then::kPoll;
  };

  // The site must outlive it. `wake` is as for ServerCall.
  HttpExchange(const HttpSite& site, HttpRequest request, std::function<void()> wake)
      : site_(site), request_(std::move(request)), call_(site.node, std::move(wake)) {}

  Output Poll();
  bool is_nonblocking() const { return streaming_ && call_.is_nonblocking(); }

 private:
  absl::StatusOr<Output> Begin();
  absl::StatusOr<Output> Gather();
  absl::StatusOr<Output> Respond();
  absl::Status CheckIsLocal() const;
  absl::Status Admit(const RequestTarget& target);
  absl::StatusOr<Grant> NarrowedGrant();
  Output SendAsset(const Asset& asset);
  absl::StatusOr<Output> Continue();
  Output Whole(std::string_view type, HttpHead head, SharedMessage body);
  HttpHead Head(std::string_view type, HttpHead head);
  std::string CacheControl() const;
  Then end() const { return request_.keep_alive ? Then::kNextRequest : Then::kClose; }

  const HttpSite& site_;
  HttpRequest request_;
  RequestTarget target_;
  bool under_public_ = false;  // Its credentials, if it has any, count for nothing.
  ServerCall call_;
  HttpResponse response_;
  bool streaming_ = false;
  std::optional<int64_t> written_ms_;  // Absent until the head has gone.
};

}  // namespace reel
