#include "services/http/exchange.h"

#include <algorithm>

#include "absl/time/time.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/model/audience.h"
#include "services/access/proxies.h"

namespace reel {
namespace {

constexpr std::string_view kText = "text/plain; charset=utf-8";
constexpr int64_t kKeepAliveMs = 10'000;
constexpr size_t kWorthCompressing = 1024;
constexpr std::string_view kPublicPrefix = "/public/";

SharedMessage Shared(std::string bytes) { return std::make_shared<std::string>(std::move(bytes)); }

}  // namespace

HttpExchange::Output HttpExchange::Poll() {
  absl::StatusOr<Output> output;
  if (call_.reply() == nullptr) {
    output = Begin();
  } else if (streaming_) {
    output = Continue();
  } else {
    output = Gather();
  }
  if (output.ok()) return *std::move(output);
  // Once the head has gone, all that can be said is that the body is not whole.
  if (written_ms_) return {.then = Then::kAbort};
  HttpHead head{HttpStatusOf(output.status())};
  if (head.status == 401) head.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (head.status == 405) head.headers.emplace_back("Allow", "GET, HEAD, OPTIONS");
  head.headers.emplace_back("Cache-Control", "no-store");
  return Whole("application/json", std::move(head),
               Shared(Dump({{"error", Message(output.status())}})));
}

absl::StatusOr<HttpExchange::Output> HttpExchange::Begin() {
  Node& node = site_.node;
  if (request_.fault) return InvalidArgument("the request is malformed: {}", *request_.fault);
  if (request_.method == "OPTIONS") {
    return Whole(
        "",
        {204,
         {{"Access-Control-Allow-Headers", "Authorization"}, {"Access-Control-Max-Age", "7200"}}},
        nullptr);
  }
  if (request_.method != "GET" && request_.method != "HEAD")
    return Unimplemented("only GET and HEAD are allowed");
  under_public_ = request_.target.starts_with(kPublicPrefix);
  if (under_public_) request_.target.erase(0, kPublicPrefix.size() - 1);
  REEL_ASSIGN_OR_RETURN(target_, RequestTarget::Parse(request_.target));
  const RequestTarget& target = target_;
  const std::string name = target.path().size() == 1 ? target.path().front() : "/";
  if (name == "healthz" && !under_public_) {
    const absl::Status ready = node.readiness();
    return Whole(kText, {ready.ok() ? 200 : 503, {{"Cache-Control", "no-store"}}},
                 Shared((ready.ok() ? "ok" : Message(ready)) + "\n"));
  }
  if (name == "metrics" && !under_public_)
    return Whole("text/plain; version=0.0.4; charset=utf-8", {200, {{"Cache-Control", "no-store"}}},
                 Shared(node.MetricsText()));
  if (const auto asset = site_.assets.find(name.empty() ? "index.html" : name);
      asset != site_.assets.end())
    return SendAsset(asset->second);
  const HttpRoute* route = FindHttpRoute(target);
  if (route == nullptr)
    return NotFound("{}", name.empty() ? "this build has no viewer, since it was made without npm"
                                       : "there is nothing at this address");

  REEL_RETURN_IF_ERROR(Admit(target));
  REEL_ASSIGN_OR_RETURN(Grant grant, NarrowedGrant());
  const HttpCall call{call_.OpenContext(std::move(grant)), target_};
  if (route->whole && !call.context.Serves(node.ShardOf(call.match()))) {
    response_ = AskHolder(call, request_.target);
  } else {
    REEL_ASSIGN_OR_RETURN(response_, route->response(call));
  }
  if (response_.rest == nullptr) return Respond();
  call_.Start(std::move(response_.rest));
  if (response_.then) return Gather();
  streaming_ = true;
  return Respond();
}

absl::StatusOr<HttpExchange::Output> HttpExchange::Gather() {
  REEL_ASSIGN_OR_RETURN(const Reply::Part part, call_.Poll());
  if (part.is_pending()) return Output{.then = Then::kWait};
  if (part.message != nullptr) response_.body += *part.message;
  if (!part.last) return Output{.then = Then::kPoll};
  REEL_ASSIGN_OR_RETURN(response_, response_.then(response_.body));
  return Respond();
}

absl::StatusOr<HttpExchange::Output> HttpExchange::Respond() {
  HttpHead& head = response_.head;
  head.headers.emplace_back("Cache-Control", CacheControl());
  if (!under_public_) head.headers.emplace_back("Vary", "Authorization");
  if (streaming_) return Continue();
  if (response_.type == "application/json") {
    head.headers.emplace_back("Vary", "Accept-Encoding");
    if (request_.takes_gzip && response_.body.size() > kWorthCompressing) {
      response_.body = Gzipped(response_.body);
      head.headers.emplace_back("Content-Encoding", "gzip");
    }
  }
  return Whole(response_.type, std::move(head), Shared(std::move(response_.body)));
}

absl::Status HttpExchange::CheckIsLocal() const {
  // Left to its defaults, nginx adds no header of its own. But it asks in HTTP/1.0, and for the
  // connection to be closed, which no client of that version has any need to.
  const bool is_nginx = request_.is_version_1_0 && request_.Header("connection") == "close";
  if (is_nginx || std::ranges::any_of(request_.headers, [](const auto& header) {
        return IsProxyHeader(header.first);
      }))
    return RefuseProxy();

  // Any web page can point a name of its own at loopback.
  const std::string_view given = request_.Header("host");
  const std::string_view host = given.substr(0, given.find(':'));
  if (host == "localhost" || host.starts_with('[') ||
      host.find_first_not_of("0123456789.") == std::string_view::npos)
    return absl::OkStatus();
  return PermissionDenied(
      "with no --auth-key, this service answers to localhost and not to {}; --no-auth lifts that",
      Quoted(host));
}

absl::Status HttpExchange::Admit(const RequestTarget& target) {
  Node& node = site_.node;
  const std::string_view authorization = request_.Header("authorization");
  bool anonymous = under_public_ || authorization.empty();
  if (!under_public_ && !node.authenticator().has_keys()) {
    if (node.trusts_loopback()) REEL_RETURN_IF_ERROR(CheckIsLocal());
    // Though the caller could have everything, what a cache keeps must be what the public may see.
    const std::string match = target.path().size() > 2 ? target.path()[2] : "";
    const std::shared_ptr<const Store> store = node.StoreOf(match);
    const auto view = store != nullptr ? store->View(match) : NotFound("it is held elsewhere");
    anonymous = anonymous && view.ok() && (*view)->entry().ledger().summary().is_public();
  }
  if (anonymous) {
    return call_.Admit(Principal::Anonymous(node.options().config.http.public_delay_seconds));
  }
  REEL_RETURN_IF_ERROR(call_.Reserve());
  return call_.Authenticate(authorization);
}

// Only the service knows when a player was on which team, so a file for one is read as that player.
absl::StatusOr<Grant> HttpExchange::NarrowedGrant() {
  const Grant& grant = call_.grant();
  if (!target_.path().back().ends_with(".reel")) return grant;
  const std::string audience = target_.Text("audience");
  if (!audience.starts_with(kPlayerPrefix)) return grant;
  const std::string player = audience.substr(kPlayerPrefix.size());
  if (grant.scope == Scope::kAdmin) return Grant{Scope::kSpectate, grant.match, player};
  if (player == grant.player) return grant;
  return PermissionDenied("another player's audience takes an admin token");
}

std::string HttpExchange::CacheControl() const {
  const int64_t longest = site_.node.options().config.http.cache_seconds;
  const bool shared = call_.grant().anonymous;
  if (response_.life == HttpResponse::Life::kSealed)
    return fmt::format("{}, max-age={}, immutable", shared ? "public" : "private", longest);
  if (response_.life == HttpResponse::Life::kBrief && shared)
    return fmt::format("public, max-age={}", std::min<int64_t>(1, longest));
  return "no-store";
}

HttpExchange::Output HttpExchange::SendAsset(const Asset& asset) {
  HttpHead head{200,
                {{"Cache-Control", "no-cache"},
                 {"ETag", asset.tag},
                 {"Vary", "Accept-Encoding"},
                 {"Referrer-Policy", "no-referrer"}}};
  if (request_.Header("if-none-match") == asset.tag) {
    head.status = 304;
    return Whole("", std::move(head), nullptr);
  }
  if (request_.takes_gzip) head.headers.emplace_back("Content-Encoding", "gzip");
  return Whole(asset.type, std::move(head), request_.takes_gzip ? asset.gzipped : asset.bytes);
}

absl::StatusOr<HttpExchange::Output> HttpExchange::Continue() {
  const int64_t now_ms = site_.node.now_ms();
  REEL_ASSIGN_OR_RETURN(Reply::Part part, call_.Poll());
  if (part.is_pending()) {
    const bool is_idle = response_.framed && written_ms_ && now_ms - *written_ms_ >= kKeepAliveMs;
    if (!is_idle) return Output{.then = Then::kWait};
    part.message = Shared("");
  }

  Output output{.chunked = !request_.is_version_1_0};
  if (!written_ms_) {
    // Without chunks, only closing the connection can end the body.
    if (!output.chunked) request_.keep_alive = false;
    if (response_.finish_head) response_.finish_head(response_.head);
    if (output.chunked) response_.head.headers.emplace_back("Transfer-Encoding", "chunked");
    output.head = Head(response_.type, std::move(response_.head));
    if (request_.method == "HEAD") return Output{.head = std::move(output.head), .then = end()};
  }
  written_ms_ = now_ms;
  if (part.message != nullptr && response_.framed) output.prefix = FrameOf(part.message->size());
  output.body = std::move(part.message);
  output.ends_body = part.last;
  output.then = part.last ? end() : Then::kPoll;
  return output;
}

HttpExchange::Output HttpExchange::Whole(std::string_view type, HttpHead head, SharedMessage body) {
  if (body != nullptr) head.headers.emplace_back("Content-Length", std::to_string(body->size()));
  if (request_.method == "HEAD") body = nullptr;
  return {.head = Head(type, std::move(head)), .body = std::move(body), .then = end()};
}

HttpHead HttpExchange::Head(std::string_view type, HttpHead head) {
  auto& headers = head.headers;
  if (!type.empty()) headers.emplace_back("Content-Type", type);
  // Caches count an answer's age from this, however many of them it passes through.
  headers.emplace_back(
      "Date", absl::FormatTime("%a, %d %b %Y %H:%M:%S GMT",
                               absl::FromUnixMillis(site_.node.wall_ms()), absl::UTCTimeZone()));
  headers.emplace_back("X-Content-Type-Options", "nosniff");
  headers.emplace_back("Content-Security-Policy",
                       "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'");
  headers.emplace_back("Connection", request_.keep_alive ? "keep-alive" : "close");
  const std::vector<std::string>& origins = site_.node.options().config.http.cors_origins;
  const auto allowed = std::ranges::find_if(origins, [&](const std::string& one) {
    return one == "*" || one == request_.Header("origin");
  });
  if (!origins.empty() && origins.front() != "*") headers.emplace_back("Vary", "Origin");
  if (allowed != origins.end()) {
    headers.emplace_back("Access-Control-Allow-Origin", *allowed);
    headers.emplace_back("Access-Control-Expose-Headers", "*");
  }
  // Some caches read only the last of several.
  std::string vary;
  std::erase_if(headers, [&](const auto& header) {
    if (header.first == "Vary") vary += (vary.empty() ? "" : ", ") + header.second;
    return header.first == "Vary";
  });
  if (!vary.empty()) headers.emplace_back("Vary", vary);
  return head;
}

}  // namespace reel
