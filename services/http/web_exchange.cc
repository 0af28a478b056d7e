#include "services/http/web_exchange.h"

#include <algorithm>

#include "absl/time/time.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/model/audience.h"
#include "services/http/local_request.h"

namespace reel {
namespace {

constexpr std::string_view kPlainTextType = "text/plain; charset=utf-8";
// A stream that has been idle for this long is sent an empty message.
constexpr int64_t kKeepAliveMs = 10'000;
constexpr size_t kMinBytesToCompress = 1024;
constexpr std::string_view kPublicPrefix = "/public/";

SharedMessage Shared(std::string bytes) { return std::make_shared<std::string>(std::move(bytes)); }

bool IsRead(const HttpRequest& request) {
  return request.method == "GET" || request.method == "HEAD";
}

// Some caches read only the last of several Vary headers.
void MergeVaryHeaders(HttpHead& head) {
  std::string vary;
  for (const auto& [name, value] : head.headers) {
    if (name != "Vary") continue;
    if (!vary.empty()) vary += ", ";
    vary += value;
  }
  std::erase_if(head.headers, [](const auto& header) { return header.first == "Vary"; });
  if (!vary.empty()) head.headers.emplace_back("Vary", vary);
}

}  // namespace

HttpExchange::Output WebExchange::Poll() {
  absl::StatusOr<Output> output;
  if (route_ == nullptr) {
    output = Begin();
  } else if (call_.reply() == nullptr) {
    output = StartApiRoute();
  } else if (streaming_) {
    output = ContinueStream();
  } else {
    output = CollectBody();
  }
  if (output.ok()) return *std::move(output);
  return ErrorOutput(output.status());
}

HttpExchange::Output WebExchange::ErrorOutput(const absl::Status& error) {
  const std::string path = request_.target.substr(0, request_.target.find('?'));
  call_.ReportFailure(request_.method + " " + path, error);
  if (!body_.ok()) request_.keep_alive = false;
  // Once the head has gone, all that can be said is that the body is not whole.
  if (written_ms_) return {.next = NextStep::kAbort};
  HttpHead head{.status = HttpStatusOf(error)};
  if (head.status == 401) head.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (head.status == 405) head.headers.emplace_back("Allow", allowed_methods_);
  head.headers.emplace_back("Cache-Control", "no-store");
  return CompleteOutput("application/json", std::move(head),
                        Shared(Dump({{"error", Message(error)}})));
}

absl::StatusOr<HttpExchange::Output> WebExchange::Begin() {
  if (request_.parse_error) {
    return InvalidArgument("the request is malformed: {}", *request_.parse_error);
  }
  // A request whose body is not read must be the connection's last.
  const bool may_keep_alive = request_.keep_alive;
  if (request_.has_body) request_.keep_alive = false;
  if (request_.method == "OPTIONS") return AnswerPreflight();

  under_public_ = request_.target.starts_with(kPublicPrefix);
  if (under_public_) request_.target.erase(0, kPublicPrefix.size() - 1);
  REEL_ASSIGN_OR_RETURN(target_, RequestTarget::Parse(request_.target));
  if (target_.path().size() == 1) {
    if (!IsRead(request_)) return Unimplemented("this address takes only {}", allowed_methods_);
    const std::string& name = target_.path().front();
    if (std::optional<Output> output = ServeWithoutToken(name)) return *std::move(output);
    if (name.empty()) return NotFound("this build has no viewer, since it was made without npm");
  }
  REEL_ASSIGN_OR_RETURN(const HttpRoute* route, ChooseRoute());
  REEL_RETURN_IF_ERROR(Admit(*route));
  route_ = route;
  if (!request_.has_body || IsRead(request_)) return StartApiRoute();

  request_.keep_alive = may_keep_alive;
  return ReadBodyOf(request_);
}

HttpExchange::Output WebExchange::AnswerPreflight() {
  HttpHead head{
      204, {{"Access-Control-Allow-Headers", "Authorization"}, {"Access-Control-Max-Age", "7200"}}};
  // With no keys, every caller is an admin, so another site's page is let do no more than read.
  if (site_.node.authenticator().has_keys()) {
    head.headers.front().second += ", Content-Type";
    head.headers.emplace_back("Access-Control-Allow-Methods", "PUT, PATCH, DELETE");
  }
  return CompleteOutput(/*type=*/"", std::move(head), /*body=*/nullptr);
}

absl::StatusOr<const HttpRoute*> WebExchange::ChooseRoute() {
  std::vector<const HttpRoute*> routes = HttpRoutesAt(target_);
  if (under_public_) {
    std::erase_if(routes,
                  [](const HttpRoute* one) { return one->kind == HttpRoute::Kind::kBackend; });
  }
  if (routes.empty()) return NotFound("there is nothing at this address");
  allowed_methods_.clear();
  for (const HttpRoute* route : routes) {
    if (route->method == (IsRead(request_) ? "GET" : request_.method)) return route;
    allowed_methods_ += fmt::format("{}, ", route->method == "GET" ? "GET, HEAD" : route->method);
  }
  allowed_methods_ += "OPTIONS";
  return Unimplemented("this address takes only {}", allowed_methods_);
}

std::optional<HttpExchange::Output> WebExchange::ServeWithoutToken(const std::string& name) {
  if (name == "healthz" && !under_public_) {
    const absl::Status ready = site_.node.readiness();
    const std::string text = ready.ok() ? "ok" : Message(ready);
    return CompleteOutput(kPlainTextType, {ready.ok() ? 200 : 503, {{"Cache-Control", "no-store"}}},
                          Shared(text + "\n"));
  }
  if (name == "metrics" && !under_public_) {
    return CompleteOutput("text/plain; version=0.0.4; charset=utf-8",
                          {200, {{"Cache-Control", "no-store"}}}, Shared(site_.node.MetricsText()));
  }
  const auto asset = site_.assets.find(name.empty() ? "index.html" : name);
  if (asset == site_.assets.end()) return std::nullopt;
  return ServeAsset(asset->second,
                    {200, {{"Cache-Control", "no-cache"}, {"Referrer-Policy", "no-referrer"}}});
}

absl::StatusOr<HttpExchange::Output> WebExchange::StartApiRoute() {
  REEL_RETURN_IF_ERROR(body_.status());
  REEL_ASSIGN_OR_RETURN(Grant grant, NarrowedGrant());
  RequestContext& context = call_.OpenContext(std::move(grant));
  const HttpCall call{context, target_, request_, *body_};
  const bool needs_holder = route_->kind == HttpRoute::Kind::kReadAtHolder;
  if (needs_holder && !context.ReadsLocally(site_.node.ShardOf(call.match()))) {
    response_ = ForwardToHolder(call, request_.target);
  } else {
    REEL_ASSIGN_OR_RETURN(response_, route_->handler(call));
  }

  if (response_.reply == nullptr) return Respond();
  if (response_.convert) {
    call_.Start(std::move(response_.reply), ServerCall::OnStop::kFinish);
    return CollectBody();
  }
  call_.Start(std::move(response_.reply));
  streaming_ = true;
  return Respond();
}

absl::StatusOr<HttpExchange::Output> WebExchange::CollectBody() {
  REEL_ASSIGN_OR_RETURN(const Reply::Part part, call_.Poll());
  if (part.is_pending()) return Output{.next = NextStep::kWait};
  if (part.message != nullptr) response_.body += *part.message;
  if (!part.last) return Output{.next = NextStep::kPoll};
  REEL_ASSIGN_OR_RETURN(response_, response_.convert(response_.body));
  return Respond();
}

absl::StatusOr<HttpExchange::Output> WebExchange::Respond() {
  HttpHead& head = response_.head;
  head.headers.emplace_back("Cache-Control", CacheControl());
  if (!under_public_) head.headers.emplace_back("Vary", "Authorization");
  if (streaming_) return ContinueStream();
  if (response_.level) {
    REEL_ASSIGN_OR_RETURN(const Asset file, site_.levels->FileOf(*response_.level));
    return ServeAsset(file, std::move(head));
  }
  if (head.status == 204) return CompleteOutput(/*type=*/"", std::move(head), /*body=*/nullptr);
  if (response_.type == "application/json") {
    head.headers.emplace_back("Vary", "Accept-Encoding");
    if (request_.accepts_gzip && response_.body.size() > kMinBytesToCompress) {
      response_.body = Gzipped(response_.body);
      head.headers.emplace_back("Content-Encoding", "gzip");
    }
  }
  return CompleteOutput(response_.type, std::move(head), Shared(std::move(response_.body)));
}

absl::Status WebExchange::Admit(const HttpRoute& route) {
  Node& node = site_.node;
  const std::string_view authorization = request_.Header("authorization");
  bool anonymous = under_public_ || authorization.empty();
  if (!under_public_ && !node.authenticator().has_keys()) {
    if (node.trusts_loopback()) REEL_RETURN_IF_ERROR(CheckIsLocal(request_));
    // Though the caller could have everything, what a cache keeps must be what the public may see.
    const std::string match = target_.path().size() > 2 ? target_.path()[2] : "";
    const std::shared_ptr<const Store> store = node.StoreOf(match);
    const auto view = store != nullptr ? store->View(match) : NotFound("it is held elsewhere");
    const bool is_public = view.ok() && (*view)->entry().ledger().summary().is_public();
    if (!is_public) anonymous = false;
  }
  if (anonymous && route.kind != HttpRoute::Kind::kBackend) {
    return call_.Admit(Principal::Anonymous(node.options().config.http.public_delay_seconds));
  }
  REEL_RETURN_IF_ERROR(call_.Reserve());
  return call_.Authenticate(authorization);
}

// Only the service knows when a player was on which team, so a file for one player is read with
// that player's grant.
absl::StatusOr<Grant> WebExchange::NarrowedGrant() {
  const Grant& grant = call_.grant();
  if (!target_.path().back().ends_with(".reel")) return grant;
  const std::string audience = target_.Text("audience");
  const std::string player(PlayerOf(audience));
  if (player.empty()) return grant;
  if (grant.reads_everything()) {
    return Grant{.scope = Scope::kSpectate,
                 .match = grant.match,
                 .player = player,
                 .subject = grant.subject};
  }
  if (player == grant.player) return grant;
  return PermissionDenied("another player's audience takes a review token or an admin token");
}

std::string WebExchange::CacheControl() const {
  const int64_t max_age = site_.node.options().config.http.cache_seconds;
  const bool shared = call_.grant().anonymous;
  if (response_.caching == HttpResponse::Caching::kImmutable) {
    return fmt::format("{}, max-age={}, immutable", shared ? "public" : "private", max_age);
  }
  if (response_.caching == HttpResponse::Caching::kBrief && shared) {
    return fmt::format("public, max-age={}", std::min<int64_t>(1, max_age));
  }
  // A browser may keep a level, so long as it asks each time whether that is still the one.
  return response_.level ? "private, no-cache" : "no-store";
}

HttpExchange::Output WebExchange::ServeAsset(const Asset& asset, HttpHead head) {
  head.headers.emplace_back("ETag", asset.etag);
  head.headers.emplace_back("Vary", "Accept-Encoding");
  if (request_.Header("if-none-match") == asset.etag) {
    head.status = 304;
    return CompleteOutput(/*type=*/"", std::move(head), /*body=*/nullptr);
  }
  if (request_.accepts_gzip) head.headers.emplace_back("Content-Encoding", "gzip");
  return CompleteOutput(asset.type, std::move(head),
                        request_.accepts_gzip ? asset.gzipped : asset.bytes);
}

absl::StatusOr<HttpExchange::Output> WebExchange::ContinueStream() {
  const int64_t now_ms = site_.node.now_ms();
  REEL_ASSIGN_OR_RETURN(Reply::Part part, call_.Poll());
  if (part.is_pending()) {
    const bool is_idle =
        response_.length_prefixed && written_ms_ && now_ms - *written_ms_ >= kKeepAliveMs;
    if (!is_idle) return Output{.next = NextStep::kWait};
    part.message = Shared("");
  }

  Output output{.chunked = !request_.is_version_1_0};
  if (!written_ms_) {
    // Without chunks, only closing the connection can end the body.
    if (!output.chunked) request_.keep_alive = false;
    if (response_.finish_head) response_.finish_head(response_.head);
    if (output.chunked) response_.head.headers.emplace_back("Transfer-Encoding", "chunked");
    output.head = WithCommonHeaders(response_.type, std::move(response_.head));
    if (request_.method == "HEAD") {
      return Output{.head = std::move(output.head), .next = step_at_end()};
    }
  }
  written_ms_ = now_ms;
  if (part.message != nullptr && response_.length_prefixed) {
    output.prefix = LengthPrefix(part.message->size());
  }
  output.body = std::move(part.message);
  output.ends_body = part.last;
  output.next = part.last ? step_at_end() : NextStep::kPoll;
  return output;
}

HttpExchange::Output WebExchange::CompleteOutput(std::string_view type, HttpHead head,
                                                 SharedMessage body) {
  if (body != nullptr) head.headers.emplace_back("Content-Length", std::to_string(body->size()));
  if (request_.method == "HEAD") body = nullptr;
  return {.head = WithCommonHeaders(type, std::move(head)),
          .body = std::move(body),
          .next = step_at_end()};
}

HttpHead WebExchange::WithCommonHeaders(std::string_view type, HttpHead head) const {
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
  AddCorsHeaders(head);
  MergeVaryHeaders(head);
  return head;
}

void WebExchange::AddCorsHeaders(HttpHead& head) const {
  const std::vector<std::string>& origins = site_.node.options().config.http.cors_origins;
  if (!origins.empty() && origins.front() != "*") head.headers.emplace_back("Vary", "Origin");
  const auto allowed = std::ranges::find_if(origins, [&](const std::string& origin) {
    return origin == "*" || origin == request_.Header("origin");
  });
  if (allowed == origins.end()) return;
  head.headers.emplace_back("Access-Control-Allow-Origin", *allowed);
  head.headers.emplace_back("Access-Control-Expose-Headers", "*");
}

}  // namespace reel
