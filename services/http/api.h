// The routes under /v1. Each is made of those that gRPC has, or reads through the same Caller, so
// the rules of access are the same. docs/api.md describes them.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "services/http/message.h"
#include "services/routes/router.h"

namespace reel {

struct Answer {
  // How long it stays true.
  enum class Life { kNone, kBrief, kSealed };

  // `rest` comes a message at a time. With `framed`, each goes after its length.
  static Answer Streaming(std::string_view type, std::unique_ptr<Reply> rest, bool framed);

  std::string type;
  HttpHead head;
  Life life = Life::kBrief;
  std::string body;
  std::unique_ptr<Reply> rest;
  bool framed = false;
  // If this is set, all that `rest` gives is gathered, and this makes the real answer of it.
  std::function<absl::StatusOr<Answer>(const std::string&)> then;
  // Adds what is known only once the first message has come.
  std::function<void(HttpHead&)> finish_head;
};

struct HttpCall {
  const std::string& match() const { return target.path()[2]; }
  const std::string& last_segment() const { return target.path().back(); }

  Caller& caller;
  Target& target;
};

struct HttpRoute {
  std::string_view pattern;  // A "*" stands for one segment.
  absl::StatusOr<Answer> (*answer)(const HttpCall& call);
  bool whole = false;  // It is about one match, and is no stream.
};

std::span<const HttpRoute> HttpRoutes();
const HttpRoute* FindRoute(const Target& target);  // Null if there is none.

// In forwarding.cc: the two ends of a `whole` route's call for a match that is held elsewhere.
Answer AskHolder(const HttpCall& call, const std::string& target);
absl::StatusOr<std::unique_ptr<Reply>> AnswerForPeer(Caller& caller, std::string_view text);

// In catalog.cc.
absl::StatusOr<Answer> GetMatches(const HttpCall& call);
absl::StatusOr<Answer> GetInfo(const HttpCall& call);
absl::StatusOr<Answer> GetHeader(const HttpCall& call);
absl::StatusOr<Answer> GetEvents(const HttpCall& call);
absl::StatusOr<Answer> GetRoster(const HttpCall& call);
absl::StatusOr<Answer> GetHighlights(const HttpCall& call);
absl::StatusOr<Answer> GetClips(const HttpCall& call);
Answer JsonAnswer(std::string body);

// In chunks.cc.
absl::StatusOr<Answer> GetWindows(const HttpCall& call);
absl::StatusOr<Answer> GetWindow(const HttpCall& call);
absl::StatusOr<Answer> GetStream(const HttpCall& call);
absl::StatusOr<Answer> GetReplay(const HttpCall& call);
absl::StatusOr<Answer> GetKillCam(const HttpCall& call);
absl::StatusOr<Answer> GetClip(const HttpCall& call);
// The four bytes that go before a message.
std::string FrameOf(size_t size);

}  // namespace reel
