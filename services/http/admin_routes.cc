// The HTTP routes that change something. Each starts the gRPC route that does the same.
//
// A web page can make a browser send a POST to any address, unless its type is an unusual one. It
// must ask before it sends any of the other methods here.
#include <optional>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/model/checks.h"
#include "core/model/wire.h"
#include "core/query/requests.h"
#include "core/remote/routes.h"
#include "reel/limits.h"
#include "services/config/time_text.h"
#include "services/http/api.h"
#include "services/routes/router.h"

namespace reel {
namespace {

absl::StatusOr<HttpResponse> StartChange(const HttpCall& call, std::string_view route,
                                         const google::protobuf::MessageLite& request) {
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_RETURN_IF_ERROR(CheckName("the id", call.match()));
  HttpResponse response;
  REEL_ASSIGN_OR_RETURN(response.reply,
                        StartRoute(call.context, route, request.SerializeAsString()));
  response.convert = [](const std::string& /*done*/) { return HttpResponse{.head = {204}}; };
  return response;
}

template <class Request>
absl::StatusOr<HttpResponse> StartPinChange(const HttpCall& call, std::string_view route) {
  Request request;
  request.set_match(call.match());
  const std::optional<Tick> from = call.target.Integer("from", kMaxTick);
  const std::optional<Tick> to = call.target.Integer("to", kMaxTick);
  if (from || to) {
    *request.mutable_ticks() = ToWire(TickRange{from.value_or(0), to.value_or(kMaxTick)});
  }
  return StartChange(call, route, request);
}

}  // namespace

absl::StatusOr<HttpResponse> ChangePin(const HttpCall& call) {
  if (call.request.method == "PUT") return StartPinChange<v1::PinRequest>(call, routes::kPin);
  return StartPinChange<v1::UnpinRequest>(call, routes::kUnpin);
}

absl::StatusOr<HttpResponse> ChangePublic(const HttpCall& call) {
  v1::PublishRequest request;
  request.set_match(call.match());
  request.set_is_public(call.request.method == "PUT");
  return StartChange(call, routes::kPublish, request);
}

// The body is a JSON merge patch.
absl::StatusOr<HttpResponse> PatchTags(const HttpCall& call) {
  // Unlike Json, this finds a key quickly however many there are.
  const auto patch = nlohmann::json::parse(call.body, nullptr, /*allow_exceptions=*/false);
  if (!patch.is_object()) {
    return InvalidArgument(
        R"(the body must be a JSON object in UTF-8, such as {{"mode": "ranked"}})");
  }
  TagRequest request{.match = call.match(), .is_public = call.target.Flag("public")};
  for (const auto& [key, value] : patch.items()) {
    if (value.is_string()) {
      request.set[key] = value.get<std::string>();
    } else if (value.is_null()) {
      request.remove.push_back(key);
    } else {
      return InvalidArgument("tag {} must be a string, or null to remove it", Quoted(key));
    }
  }
  return StartChange(call, routes::kSetTags, ToWire(request));
}

absl::StatusOr<HttpResponse> PostLink(const HttpCall& call) {
  if (call.request.Header("content-type") != kReelFileType) {
    return InvalidArgument("the body must be a .reel file, with the Content-Type {}",
                           kReelFileType);
  }
  v1::ShareRequest request;
  request.set_match(call.match());
  request.set_clip(call.body);
  if (const std::string ttl = call.target.Text("ttl"); !ttl.empty()) {
    const std::optional<double> seconds = LengthInSeconds(ttl);
    if (!seconds) return InvalidArgument("ttl must be a length such as 30d, not {}", Quoted(ttl));
    request.set_seconds(*seconds);
  }
  REEL_ASSIGN_OR_RETURN(HttpResponse response, StartChange(call, routes::kShare, request));
  response.convert = [](const std::string& bytes) {
    v1::Link link;
    ParseQuietly(bytes, link);
    HttpResponse created = JsonResponse(Dump(ToJson(FromWire(link))));
    created.head.status = 201;
    return created;
  };
  return response;
}

absl::StatusOr<HttpResponse> DeleteLink(const HttpCall& call) {
  v1::UnshareRequest request;
  request.set_link(call.last_segment());
  return StartChange(call, routes::kUnshare, request);
}

absl::StatusOr<HttpResponse> DeleteWholeMatch(const HttpCall& call) {
  v1::DeleteRequest request;
  request.set_match(call.match());
  request.set_force(call.target.Flag("force"));
  return StartChange(call, routes::kDelete, request);
}

}  // namespace reel
