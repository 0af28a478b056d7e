// A request for the viewer or the API: who may ask, what caches may keep, and the bytes
// that go out.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "services/http/api.h"
#include "services/http/exchange.h"
#include "services/routes/server_call.h"

namespace reel {

class WebExchange final : public HttpExchange {
 public:
  // The site must outlive it. `wake` is as for ServerCall.
  WebExchange(const HttpSite& site, HttpRequest request, std::function<void()> wake)
      : site_(site), request_(std::move(request)), call_(site.node, std::move(wake)) {}

  Output Poll() override;
  bool is_nonblocking() const override { return streaming_ && call_.is_nonblocking(); }
  void SetBody(absl::StatusOr<std::string>&& body) override { body_ = std::move(body); }

 private:
  // Poll takes one of these four steps.
  absl::StatusOr<Output> Begin();
  absl::StatusOr<Output> StartApiRoute();
  absl::StatusOr<Output> CollectBody();
  absl::StatusOr<Output> ContinueStream();

  // Answers for the health check, the metrics and the viewer's files, which need no token. Gives
  // nothing for any other name.
  std::optional<Output> ServeWithoutToken(const std::string& name);
  Output ServeAsset(const Asset& asset, HttpHead head);
  Output AnswerPreflight();

  absl::StatusOr<const HttpRoute*> ChooseRoute();
  absl::Status Admit(const HttpRoute& route);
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
  std::string allowed_methods_ = "GET, HEAD, OPTIONS";  // At its address.
  const HttpRoute* route_ = nullptr;  // Null until the request has been admitted to one.
  absl::StatusOr<std::string> body_ = "";
  bool under_public_ = false;  // Its path began with /public/, so any credentials are ignored.
  ServerCall call_;
  HttpResponse response_;
  bool streaming_ = false;
  std::optional<int64_t> written_ms_;  // When a stream last sent anything. Absent before its head.
};

}  // namespace reel
