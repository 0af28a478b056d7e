#include "services/http/api.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/str_split.h"

namespace reel {

HttpResponse HttpResponse::Streaming(std::string_view type, std::unique_ptr<Reply> reply,
                                     bool length_prefixed) {
  // Without this header, nginx would hold back the live edge until its buffer was full.
  return {.type = std::string(type),
          .head = {.headers = {{"X-Accel-Buffering", "no"}}},
          .caching = Caching::kNever,
          .reply = std::move(reply),
          .length_prefixed = length_prefixed};
}

std::span<const HttpRoute> HttpRoutes() {
  constexpr bool kAtHolder = true;
  static constexpr auto kRoutes = std::to_array<HttpRoute>({
      {"v1/matches", GetMatches},
      {"v1/matches/*", GetInfo, kAtHolder},
      {"v1/matches/*/header", GetHeader, kAtHolder},
      {"v1/matches/*/events", GetEvents, kAtHolder},
      {"v1/matches/*/roster", GetRoster, kAtHolder},
      {"v1/matches/*/highlights", GetHighlights, kAtHolder},
      {"v1/matches/*/windows", GetWindows, kAtHolder},
      {"v1/matches/*/windows/*", GetWindow, kAtHolder},
      {"v1/matches/*/stream", GetStream},
      {"v1/matches/*/replay.reel", GetReplay},
      {"v1/matches/*/killcam", GetKillCam},
      {"v1/matches/*/killcam.reel", GetKillCam},
      {"v1/matches/*/clips", GetClips, kAtHolder},
      {"v1/matches/*/clips/*/stream", GetClip},
      {"v1/matches/*/clips/*/replay.reel", GetClip},
  });
  return kRoutes;
}

const HttpRoute* FindHttpRoute(const RequestTarget& target) {
  for (const HttpRoute& route : HttpRoutes()) {
    const std::vector<absl::string_view> wanted =
        absl::StrSplit(absl::string_view(route.pattern.data(), route.pattern.size()), '/');
    const auto fits = [](absl::string_view want, const std::string& got) {
      return want == "*" ? !got.empty() : want == got;
    };
    if (std::ranges::equal(wanted, target.path(), fits)) return &route;
  }
  return nullptr;
}

}  // namespace reel
