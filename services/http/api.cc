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
  using enum HttpRoute::Kind;
  static constexpr auto kRoutes = std::to_array<HttpRoute>({
      {"GET", "v1/matches", GetMatches},
      {"GET", "v1/matches/*", GetInfo, kReadAtHolder},
      {"GET", "v1/matches/*/header", GetHeader, kReadAtHolder},
      {"GET", "v1/matches/*/events", GetEvents, kReadAtHolder},
      {"GET", "v1/matches/*/roster", GetRoster, kReadAtHolder},
      {"GET", "v1/matches/*/highlights", GetHighlights, kReadAtHolder},
      {"GET", "v1/matches/*/windows", GetWindows, kReadAtHolder},
      {"GET", "v1/matches/*/windows/*", GetWindow, kReadAtHolder},
      {"GET", "v1/matches/*/stream", GetStream},
      {"GET", "v1/matches/*/replay.reel", GetReplay},
      {"GET", "v1/matches/*/killcam", GetKillCam},
      {"GET", "v1/matches/*/killcam.reel", GetKillCam},
      {"GET", "v1/matches/*/clips", GetClips, kReadAtHolder},
      {"GET", "v1/matches/*/clips/*/stream", GetClip},
      {"GET", "v1/matches/*/clips/*/replay.reel", GetClip},
      {"GET", "v1/matches/*/map.glb", GetLevel},
      {"GET", "v1/changes", GetChanges, kBackend},
      {"DELETE", "v1/matches/*", DeleteWholeMatch, kBackend},
      {"PATCH", "v1/matches/*/tags", PatchTags, kBackend},
      {"PUT", "v1/matches/*/pin", ChangePin, kBackend},
      {"DELETE", "v1/matches/*/pin", ChangePin, kBackend},
      {"PUT", "v1/matches/*/public", ChangePublic, kBackend},
      {"DELETE", "v1/matches/*/public", ChangePublic, kBackend},
      {"GET", "v1/matches/*/links", GetLinks, kBackend},
      {"POST", "v1/matches/*/links", PostLink, kBackend},
      {"DELETE", "v1/links/*", DeleteLink, kBackend},
  });
  return kRoutes;
}

std::vector<const HttpRoute*> HttpRoutesAt(const RequestTarget& target) {
  std::vector<const HttpRoute*> found;
  for (const HttpRoute& route : HttpRoutes()) {
    const std::vector<absl::string_view> wanted =
        absl::StrSplit(absl::string_view(route.pattern.data(), route.pattern.size()), '/');
    const auto fits = [](absl::string_view want, const std::string& got) {
      return want == "*" ? !got.empty() : want == got;
    };
    if (std::ranges::equal(wanted, target.path(), fits)) found.push_back(&route);
  }
  return found;
}

}  // namespace reel
