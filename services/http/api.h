// The routes under /v1. Each is made of those that gRPC has, or reads through the same
// RequestContext, so the rules of access are the same. docs/api.md describes them.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "services/http/message.h"
#include "services/routes/router.h"

namespace reel {

struct HttpResponse {
  // How long it stays true.
  enum class Life { kNone, kBrief, kSealed };

  // `rest` comes a message at a time. With `framed`, each goes after its length.
  static HttpResponse Streaming(std::string_view type, std::unique_ptr<Reply> rest, bool framed);

  std::string type;
  HttpHead head;
  Life life = Life::kBrief;
  std::string body;
  std::unique_ptr<Reply> rest;
  bool framed = false;
  // If this is set, all that `rest` gives is gathered, and this makes the real answer of it.
  std::function<absl::StatusOr<HttpResponse>(const std::string&)> then;
  // Adds what is known only once the first message has come.
  std::function<void(HttpHead&)> finish_head;
};

struct HttpCall {
  const std::string& match() const { return target.path()[2]; }
  const std::string& last_segment() const { return target.path().back(); }

  RequestContext& context;
  RequestTarget& target;
};

struct HttpRoute {
  std::string_view pattern;  // A "*" stands for one segment.
  absl::StatusOr<HttpResponse> (*response)(const HttpCall& call);
  bool whole = false;  // It is about one match, and is no stream.
};

std::span<const HttpRoute> HttpRoutes();
const HttpRoute* FindHttpRoute(const RequestTarget& target);  // Null if there is none.

// In forwarding.cc: the two ends of a `whole` route's call for a match that is held elsewhere.
HttpResponse AskHolder(const HttpCall& call, const std::string& target);
absl::StatusOr<std::unique_ptr<Reply>> AnswerForPeer(RequestContext& context,
                                                     std::string_view text);

// In catalog.cc.
absl::StatusOr<HttpResponse> GetMatches(const HttpCall& call);
absl::StatusOr<HttpResponse> GetInfo(const HttpCall& call);
absl::StatusOr<HttpResponse> GetHeader(const HttpCall& call);
absl::StatusOr<HttpResponse> GetEvents(const HttpCall& call);
absl::StatusOr<HttpResponse> GetRoster(const HttpCall& call);
absl::StatusOr<HttpResponse> GetHighlights(const HttpCall& call);
absl::StatusOr<HttpResponse> GetClips(const HttpCall& call);
HttpResponse JsonResponse(std::string body);

// In chunks.cc.
absl::StatusOr<HttpResponse> GetWindows(const HttpCall& call);
absl::StatusOr<HttpResponse> GetWindow(const HttpCall& call);
absl::StatusOr<HttpResponse> GetStream(const HttpCall& call);
absl::StatusOr<HttpResponse> GetReplay(const HttpCall& call);
absl::StatusOr<HttpResponse> GetKillCam(const HttpCall& call);
absl::StatusOr<HttpResponse> GetClip(const HttpCall& call);
// The four bytes that go before a message.
std::string FrameOf(size_t size);

}  // namespace reel
