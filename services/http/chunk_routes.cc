// The routes that give chunks: as a window, as a stream, or as a .reel file. Also the one that
// gives the level on which they are drawn.
#include "absl/strings/numbers.h"
#include "xxhash.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/model/audience.h"
#include "core/model/wire.h"
#include "core/remote/routes.h"
#include "reel/limits.h"
#include "services/http/api.h"
#include "services/http/file_reply.h"

namespace reel {
namespace {

constexpr std::string_view kResponsesType = "application/vnd.reel.responses";

// A clip is made to be passed on, so unless an admin or a reviewer says otherwise, theirs has only
// what is public. Any other caller's has what they may see, which is how a game gets its player's.
absl::StatusOr<std::string> AudienceOfFile(const HttpCall& call, bool is_whole_match) {
  const std::string asked = call.target.Text("audience");
  if (!asked.empty()) {
    REEL_RETURN_IF_ERROR(CheckAudience(asked));
    return asked;
  }
  const bool reads_everything = call.context.grant().reads_everything();
  return std::string(reads_everything && !is_whole_match ? kEveryone : kServerOnly);
}

// Starts one of gRPC's routes. Its stream is sent as a file if the address ends in ".reel", and
// otherwise as its messages.
absl::StatusOr<HttpResponse> StreamRoute(const HttpCall& call, std::string_view route,
                                         const auto& request, bool is_whole_match = false) {
  const bool is_file = call.last_segment().ends_with(".reel");
  std::string audience;
  if (is_file) {
    REEL_ASSIGN_OR_RETURN(audience, AudienceOfFile(call, is_whole_match));
  }
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Reply> stream,
                        StartRoute(call.context, route, request.SerializeAsString()));
  if (!is_file) {
    return HttpResponse::Streaming(kResponsesType, std::move(stream), /*length_prefixed=*/true);
  }

  auto file = std::make_unique<FileReply>(call.context, std::move(stream), audience);
  const v1::Clip& clip = file->clip();
  HttpResponse response =
      HttpResponse::Streaming(kReelFileType, std::move(file), /*length_prefixed=*/false);
  response.head.headers.emplace_back(
      "Content-Disposition",
      fmt::format("attachment; filename*=UTF-8''{}.reel", PercentEncoded(call.match())));
  response.finish_head = [&clip](HttpHead& head) {
    head.headers.emplace_back("Reel-From-Tick", std::to_string(clip.ticks().from()));
    head.headers.emplace_back("Reel-To-Tick", std::to_string(clip.ticks().to()));
    if (clip.has_subject()) {
      head.headers.emplace_back("Reel-Death-Tick", std::to_string(clip.subject().tick()));
    }
  };
  return response;
}

struct WindowSpan {
  TickRange ticks;
  // Whether it will never have another chunk. A window that ends at a gap may get more from a
  // spool.
  bool sealed = false;
  bool last = false;
};

absl::StatusOr<WindowSpan> SpanOf(AuthorisedView& match, const v1::Summary& summary, Tick window) {
  REEL_ASSIGN_OR_RETURN(const std::optional<Tick> next, match.WindowAfter(kMainTrack, window));
  // The store knows of windows that a delayed caller may not.
  const bool last = !next || *next > summary.ticks().to();
  const TickRange ticks{window, last ? summary.ticks().to() : *next - 1};
  const bool at_gap = std::ranges::any_of(summary.gaps(), [&](const v1::TickRange& gap) {
    return gap.from() > window && gap.from() <= ticks.to + 1;
  });
  const bool is_closed = !last || summary.state() == v1::Summary::STATE_COMPLETE;
  return WindowSpan{.ticks = ticks, .sealed = is_closed && !at_gap, .last = last};
}

// Gives the window's messages, each after its length. A window with damage is marked as not sealed.
absl::StatusOr<std::string> ReadWindowBody(const std::shared_ptr<AuthorisedView>& match,
                                           WindowSpan& span) {
  std::string body;
  Cursor cursor(match, ReadRequest{.from = span.ticks.from, .to = span.ticks.to});
  while (!cursor.finished()) {
    v1::ReadResponse message;
    REEL_ASSIGN_OR_RETURN(const Cursor::Progress progress, cursor.Poll(message));
    if (progress != Cursor::Progress::kResponse) break;
    message.clear_clip();
    if (!message.damage().empty()) span.sealed = false;
    body += LengthPrefix(message.ByteSizeLong());
    message.AppendToString(&body);
    if (body.size() > kMaxBlockBytes) {
      return FailedPrecondition("the window is over {} MiB, so it must be read as a stream",
                                kMaxBlockBytes >> 20);
    }
  }
  return body;
}

}  // namespace

std::string LengthPrefix(size_t size) {
  return {static_cast<char>(size >> 24), static_cast<char>(size >> 16),
          static_cast<char>(size >> 8), static_cast<char>(size)};
}

absl::StatusOr<HttpResponse> GetWindows(const HttpCall& call) {
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto match,
                        call.context.OpenMatch({Permission::kBrowse, call.match()}));
  REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match->Summary());
  Json items = Json::array();
  // The match's first ticks may have been lost.
  REEL_ASSIGN_OR_RETURN(WindowSpan span, SpanOf(*match, summary, summary.ticks().from()));
  REEL_ASSIGN_OR_RETURN(const std::optional<Tick> first,
                        match->WindowAt(kMainTrack, span.ticks.from));
  if (first && summary.has_ticks()) items.push_back({{"tick", *first}, {"sealed", span.sealed}});
  while (summary.has_ticks() && !span.last) {
    REEL_ASSIGN_OR_RETURN(span, SpanOf(*match, summary, span.ticks.to + 1));
    items.push_back({{"tick", span.ticks.from}, {"sealed", span.sealed}});
  }
  return JsonResponse(Dump(items));
}

absl::StatusOr<HttpResponse> GetWindow(const HttpCall& call) {
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto match,
                        call.context.OpenTracks({Permission::kBrowse, call.match()}));
  REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match->Summary());
  const std::string& name = call.last_segment();
  Tick tick = 0;
  std::optional<Tick> window;
  // The name is the window's first tick. If the window is sealed, a dash and a hash follow.
  const bool has_tick = absl::SimpleAtoi(name.substr(0, name.find('-')), &tick);
  if (has_tick && summary.has_ticks() && tick <= summary.ticks().to()) {
    REEL_ASSIGN_OR_RETURN(window, match->WindowAt(kMainTrack, tick));
  }
  if (window != tick) {
    return NotFound("match {} has no window {}", Quoted(call.match()), Quoted(name));
  }
  REEL_ASSIGN_OR_RETURN(WindowSpan span, SpanOf(*match, summary, tick));

  HttpResponse response{.type = std::string(kResponsesType)};
  REEL_ASSIGN_OR_RETURN(response.body, ReadWindowBody(match, span));
  const XXH128_hash_t hash = XXH3_128bits(response.body.data(), response.body.size());
  const std::string address = span.sealed
                                  ? fmt::format("{}-{:016x}{:016x}", tick, hash.high64, hash.low64)
                                  : std::to_string(tick);
  // What a token is shown depends on the token, so only the public is always sent to the same
  // place. A link must stop working once it is withdrawn, so a cache may keep it only briefly.
  const bool is_lasting = span.sealed && !summary.has_link();
  if (is_lasting && (name == address || call.context.grant().anonymous)) {
    response.caching = HttpResponse::Caching::kImmutable;
  }
  if (name != address) {
    return HttpResponse{.head = {307, {{"Location", address}}}, .caching = response.caching};
  }
  call.context.metrics().windows_sent.Increment();
  return response;
}

absl::StatusOr<HttpResponse> GetStream(const HttpCall& call) {
  if (const std::optional<Tick> from = call.target.Integer("from", kMaxTick)) {
    v1::ReadRequest request;
    request.set_match(call.match());
    request.set_from_tick(*from);
    request.set_follow(true);
    return StreamRoute(call, routes::kRead, request);
  }
  v1::SpectateRequest request;
  request.set_match(call.match());
  return StreamRoute(call, routes::kSpectate, request);
}

absl::StatusOr<HttpResponse> GetReplay(const HttpCall& call) {
  v1::ReadRequest request;
  request.set_match(call.match());
  if (const std::optional<Tick> from = call.target.Integer("from", kMaxTick)) {
    request.set_from_tick(*from);
  }
  if (const std::optional<Tick> to = call.target.Integer("to", kMaxTick)) request.set_to_tick(*to);
  const bool is_whole_match = !request.has_from_tick() && !request.has_to_tick();
  return StreamRoute(call, routes::kRead, request, is_whole_match);
}

absl::StatusOr<HttpResponse> GetKillCam(const HttpCall& call) {
  v1::KillCamRequest request;
  request.set_match(call.match());
  request.set_victim(call.target.Text("victim"));
  if (const std::optional<Tick> at = call.target.Integer("at", kMaxTick)) request.set_at_tick(*at);
  request.set_exact(call.target.Flag("exact"));
  if (const std::optional<double> seconds = call.target.Real("seconds_before")) {
    request.set_seconds_before(*seconds);
  }
  if (const std::optional<double> seconds = call.target.Real("seconds_after")) {
    request.set_seconds_after(*seconds);
  }
  return StreamRoute(call, routes::kKillCam, request);
}

absl::StatusOr<HttpResponse> GetClip(const HttpCall& call) {
  v1::ClipRequest request;
  request.set_match(call.match());
  request.set_name(call.clip());
  return StreamRoute(call, routes::kReadClip, request);
}

absl::StatusOr<HttpResponse> GetLevel(const HttpCall& call) {
  v1::ReadLevelRequest request;
  request.set_match(call.match());
  const std::optional<Tick> tick = call.target.Integer("tick", kMaxTick);
  if (tick) request.set_tick(*tick);
  REEL_RETURN_IF_ERROR(call.target.Check());
  HttpResponse response;
  REEL_ASSIGN_OR_RETURN(response.reply,
                        StartRoute(call.context, routes::kReadLevel, request.SerializeAsString()));
  response.convert = [](const std::string& bytes) {
    HttpResponse file;
    ParseQuietly(bytes, file.level.emplace());
    return file;
  };
  return response;
}

}  // namespace reel
