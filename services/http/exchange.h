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

// What all of a front's exchanges share.
struct HttpSite {
  Node& node;
  Assets assets;
};

// For one thread at a time. Like a Reply, it never waits, and is polled again when it is woken.
class HttpExchange {
 public:
  // What the connection is to do once it has sent an output.
  enum class NextStep {
    kPoll,
    kWait,  // There is nothing to send. Poll again when woken.
    kNextRequest,
    kClose,
    kAbort,  // Close so that the client can tell that the body was cut off.
  };

  // What to send next. The front adds HTTP's own framing.
  struct Output {
    std::optional<HttpHead> head;
    std::string prefix;  // The start of the body, which goes before `body`.
    SharedMessage body;
    bool chunked = false;
    bool ends_body = false;
    NextStep next = NextStep::kPoll;
  };

  // The site must outlive it. `wake` is as for ServerCall.
  HttpExchange(const HttpSite& site, HttpRequest request, std::function<void()> wake)
      : site_(site), request_(std::move(request)), call_(site.node, std::move(wake)) {}

  Output Poll();
  bool is_nonblocking() const { return streaming_ && call_.is_nonblocking(); }

 private:
  // Poll takes one of these three steps.
  absl::StatusOr<Output> Begin();
  absl::StatusOr<Output> CollectBody();
  absl::StatusOr<Output> ContinueStream();

  // Answers for the health check, the metrics and the viewer's files, which need no token. Gives
  // nothing for any other name.
  std::optional<Output> ServeWithoutToken(const std::string& name);
  Output ServeAsset(const Asset& asset);
  absl::StatusOr<Output> StartApiRoute(const HttpRoute& route);

  absl::Status Admit();
  // Fails if the request has come through a proxy, or names a host other than this one.
  absl::Status CheckIsLocal() const;
  absl::StatusOr<Grant> NarrowedGrant();

  // Sends `response_`, or the start of it if it is a stream.
  absl::StatusOr<Output> Respond();
  Output ErrorOutput(const absl::Status& error);
  // A response that is all in one output. The body may be null.
  Output CompleteOutput(std::string_view type, HttpHead head, SharedMessage body);
  HttpHead WithCommonHeaders(std::string_view type, HttpHead head) const;
  void AddCorsHeaders(HttpHead& head) const;
  std::string CacheControl() const;
  NextStep step_at_end() const {
    return request_.keep_alive ? NextStep::kNextRequest : NextStep::kClose;
  }

  const HttpSite& site_;
  HttpRequest request_;
  RequestTarget target_;
  bool under_public_ = false;  // Its path began with /public/, so any credentials are ignored.
  ServerCall call_;
  HttpResponse response_;
  bool streaming_ = false;
  std::optional<int64_t> written_ms_;  // When a stream last sent anything. Absent before its head.
};

}  // namespace reel
