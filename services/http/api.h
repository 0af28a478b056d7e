// The routes under /v1. Each is made of those that gRPC has, or reads through the same
// RequestContext, so the rules of access are the same. docs/openapi.yaml describes them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reel/v1/level.pb.h"
#include "services/http/message.h"
#include "services/routes/router.h"

namespace reel {

inline constexpr std::string_view kReelFileType = "application/vnd.reel";

struct HttpResponse {
  // How long a cache may keep it. Nodes send each other these numbers, so they cannot change.
  enum class Caching { kNever, kBrief, kImmutable };

  // The body is sent as `reply` gives it. With `length_prefixed`, each message follows its length.
  static HttpResponse Streaming(std::string_view type, std::unique_ptr<Reply> reply,
                                bool length_prefixed);

  std::string type;
  HttpHead head;
  Caching caching = Caching::kBrief;
  std::string body;
  std::optional<v1::Level> level;  // If this is set, its file is the body.
  std::unique_ptr<Reply> reply;    // Null if the body is complete already.
  bool length_prefixed = false;
  // If this is set, all that `reply` gives is collected, and this makes the real response from it.
  std::function<absl::StatusOr<HttpResponse>(const std::string&)> convert;
  // Adds the headers that are known only once the first message has come.
  std::function<void(HttpHead&)> finish_head;
};

struct HttpCall {
  // The path is v1/matches/MATCH/clips/CLIP/..., or the start of that.
  const std::string& match() const { return target.path()[2]; }
  const std::string& clip() const { return target.path()[4]; }
  const std::string& last_segment() const { return target.path().back(); }

  RequestContext& context;
  RequestTarget& target;
  const HttpRequest& request;
  const std::string& body;
};

struct HttpRoute {
  enum class Kind {
    kRead,          // The handler starts one of gRPC's routes, which forwards itself.
    kReadAtHolder,  // The handler must run on a node that holds the match.
    kBackend,       // As kRead, but it is never for the public. Its request may have a body.
  };

  std::string_view method;
  std::string_view pattern;  // A "*" stands for one segment.
  absl::StatusOr<HttpResponse> (*handler)(const HttpCall& call);
  Kind kind = Kind::kRead;
};

std::span<const HttpRoute> HttpRoutes();
std::vector<const HttpRoute*> HttpRoutesAt(const RequestTarget& target);  // One for each method.

// In cluster_forwarding.cc: the two ends of a kReadAtHolder request for a match that is held
// elsewhere.
HttpResponse ForwardToHolder(const HttpCall& call, const std::string& target);
absl::StatusOr<std::unique_ptr<Reply>> AnswerForPeer(RequestContext& context,
                                                     std::string_view text);

// In catalog_routes.cc.
absl::StatusOr<HttpResponse> GetMatches(const HttpCall& call);
absl::StatusOr<HttpResponse> GetInfo(const HttpCall& call);
absl::StatusOr<HttpResponse> GetHeader(const HttpCall& call);
absl::StatusOr<HttpResponse> GetEvents(const HttpCall& call);
absl::StatusOr<HttpResponse> GetRoster(const HttpCall& call);
absl::StatusOr<HttpResponse> GetHighlights(const HttpCall& call);
absl::StatusOr<HttpResponse> GetClips(const HttpCall& call);
absl::StatusOr<HttpResponse> GetLinks(const HttpCall& call);
absl::StatusOr<HttpResponse> GetChanges(const HttpCall& call);
HttpResponse JsonResponse(std::string body);

// In admin_routes.cc. The first two set what PUT names, and take away what DELETE names.
absl::StatusOr<HttpResponse> ChangePin(const HttpCall& call);
absl::StatusOr<HttpResponse> ChangePublic(const HttpCall& call);
absl::StatusOr<HttpResponse> PatchTags(const HttpCall& call);
absl::StatusOr<HttpResponse> PostLink(const HttpCall& call);
absl::StatusOr<HttpResponse> DeleteLink(const HttpCall& call);
absl::StatusOr<HttpResponse> DeleteWholeMatch(const HttpCall& call);

// In chunk_routes.cc.
absl::StatusOr<HttpResponse> GetWindows(const HttpCall& call);
absl::StatusOr<HttpResponse> GetWindow(const HttpCall& call);
absl::StatusOr<HttpResponse> GetStream(const HttpCall& call);
absl::StatusOr<HttpResponse> GetReplay(const HttpCall& call);
absl::StatusOr<HttpResponse> GetKillCam(const HttpCall& call);
absl::StatusOr<HttpResponse> GetClip(const HttpCall& call);
absl::StatusOr<HttpResponse> GetLevel(const HttpCall& call);
// The four bytes that go before a message.
std::string LengthPrefix(size_t size);

}  // namespace reel
