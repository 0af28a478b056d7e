// The routes that give chunks: as a window, as a stream, or as a .reel file.
#include "absl/strings/numbers.h"
#include "xxhash.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/file/file_sink.h"
#include "core/json/json.h"
#include "core/model/audience.h"
#include "core/model/run.h"
#include "core/model/track_filter.h"
#include "core/model/wire.h"
#include "core/query/response_stream.h"
#include "core/remote/routes.h"
#include "reel/limits.h"
#include "services/http/api.h"

namespace reel {
namespace {

constexpr std::string_view kFramed = "application/vnd.reel.responses";

// Writes a stream's chunks, as they are, into a file that is sent as it grows.
class FileReply final : public Reply {
 public:
  // A player's audience has been seen to by the caller's grant.
  FileReply(RequestContext& context, std::unique_ptr<Reply> stream, const std::string& audience)
      : Reply(context), stream_(std::move(stream)), filter_([audience](const Track& track) {
          return audience.starts_with(kPlayerPrefix) || AlwaysReads(audience, track.audience);
        }) {}

  const v1::Clip& clip() const { return clip_; }

 private:
  absl::StatusOr<Part> Next() override {
    Part turn;
    do {
      REEL_ASSIGN_OR_RETURN(turn, stream_->Poll());
      if (turn.message != nullptr) REEL_RETURN_IF_ERROR(Add(*turn.message));
      if (turn.last) End();
      REEL_RETURN_IF_ERROR(file_->status());
    } while (turn.message != nullptr && !turn.last && bytes_.empty());
    if (bytes_.empty()) return Part();
    return Part{std::make_shared<std::string>(std::exchange(bytes_, "")), turn.last};
  }

  absl::Status Add(const std::string& message) {
    v1::ReadResponse response;
    ParseQuietly(message, response);
    if (response.has_clip()) {
      clip_ = response.clip();
      REEL_ASSIGN_OR_RETURN(const MatchHeader header, HeaderOf(clip_));
      file_->Claim(header, 0, clip_.ticks().from());
    }
    std::vector<Chunk> chunks;
    for (const v1::Run& run : response.runs()) REEL_RETURN_IF_ERROR(UnpackRun(run, chunks));
    for (Chunk& chunk : filter_.Pass(std::move(chunks))) {
      chunk.envelope.received_ms = 0;
      file_->Write(std::move(chunk));
    }
    damaged_ = damaged_ || !response.damage().empty();
    return absl::OkStatus();
  }

  void End() {
    Tags tags;
    MergeTags(clip_.tags(), tags);
    // Windows that were lost at the very end show as a gap only if the file is told how far it
    // should go.
    file_->End(damaged_ ? std::optional(clip_.ticks().to()) : std::nullopt, tags);
  }

  const std::unique_ptr<Reply> stream_;
  TrackFilter filter_;
  v1::Clip clip_;
  bool damaged_ = false;
  std::string bytes_;
  const std::unique_ptr<ChunkSink> file_ = NewMemorySink(bytes_);
};

// A clip is made to be passed on, so unless an admin says otherwise, theirs has only what is
// public. Any other caller's has what they may see, which is how a game gets its player's.
absl::StatusOr<std::string> AudienceOfFile(const HttpCall& call, bool is_whole_match) {
  const std::string asked = call.target.Text("audience");
  if (!asked.empty()) REEL_RETURN_IF_ERROR(CheckAudience(asked));
  if (!asked.empty()) return asked;
  const bool is_admin = call.context.grant().scope == Scope::kAdmin;
  return std::string(is_admin && !is_whole_match ? kEveryone : kServerOnly);
}

// As a file if the address ends in ".reel", and otherwise as its messages.
absl::StatusOr<HttpResponse> Send(const HttpCall& call, std::string_view route, const auto& request,
                                  bool is_whole_match = false) {
  const bool is_file = call.last_segment().ends_with(".reel");
  std::string audience;
  if (is_file) {
    REEL_ASSIGN_OR_RETURN(audience, AudienceOfFile(call, is_whole_match));
  }
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Reply> stream,
                        StartRoute(call.context, route, request.SerializeAsString()));
  if (!is_file) return HttpResponse::Streaming(kFramed, std::move(stream), /*framed=*/true);

  auto file = std::make_unique<FileReply>(call.context, std::move(stream), audience);
  const v1::Clip& clip = file->clip();
  HttpResponse response =
      HttpResponse::Streaming("application/vnd.reel", std::move(file), /*framed=*/false);
  response.head.headers.emplace_back(
      "Content-Disposition",
      fmt::format("attachment; filename*=UTF-8''{}.reel", PercentEncoded(call.match())));
  response.finish_head = [&clip](HttpHead& head) {
    head.headers.emplace_back("Reel-From-Tick", std::to_string(clip.ticks().from()));
    head.headers.emplace_back("Reel-To-Tick", std::to_string(clip.ticks().to()));
    if (clip.has_subject())
      head.headers.emplace_back("Reel-Death-Tick", std::to_string(clip.subject().tick()));
  };
  return response;
}

struct WindowSpan {
  TickRange ticks;
  // It will never have another chunk. One that ends at a gap may, from a spool.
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
  return WindowSpan{ticks, !at_gap && (!last || summary.state() == v1::Summary::STATE_COMPLETE),
                    last};
}

}  // namespace

std::string FrameOf(size_t size) {
  return {static_cast<char>(size >> 24), static_cast<char>(size >> 16),
          static_cast<char>(size >> 8), static_cast<char>(size)};
}

absl::StatusOr<HttpResponse> GetWindows(const HttpCall& call) {
  REEL_RETURN_IF_ERROR(call.target.Check());
  REEL_ASSIGN_OR_RETURN(const auto match, call.context.Show({Permission::kBrowse, call.match()}));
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
  REEL_ASSIGN_OR_RETURN(const auto match, call.context.Show({Permission::kBrowse, call.match()}));
  REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match->Summary());
  const std::string& name = call.last_segment();
  Tick tick = 0;
  std::optional<Tick> window;
  if (absl::SimpleAtoi(name.substr(0, name.find('-')), &tick) && summary.has_ticks() &&
      tick <= summary.ticks().to()) {
    REEL_ASSIGN_OR_RETURN(window, match->WindowAt(kMainTrack, tick));
  }
  if (window != tick)
    return NotFound("match {} has no window {}", Quoted(call.match()), Quoted(name));
  REEL_ASSIGN_OR_RETURN(WindowSpan span, SpanOf(*match, summary, tick));

  HttpResponse response{.type = std::string(kFramed)};
  for (Cursor cursor(match, ReadRequest{.from = span.ticks.from, .to = span.ticks.to});
       !cursor.finished();) {
    v1::ReadResponse message;
    REEL_ASSIGN_OR_RETURN(const Cursor::Progress progress, cursor.Poll(message));
    if (progress != Cursor::Progress::kResponse) break;
    message.clear_clip();
    span.sealed = span.sealed && message.damage().empty();
    response.body += FrameOf(message.ByteSizeLong());
    message.AppendToString(&response.body);
    if (response.body.size() > kMaxBlockBytes)
      return FailedPrecondition("the window is over {} MiB, so it must be read as a stream",
                                kMaxBlockBytes >> 20);
  }

  const XXH128_hash_t hash = XXH3_128bits(response.body.data(), response.body.size());
  const std::string address = span.sealed
                                  ? fmt::format("{}-{:016x}{:016x}", tick, hash.high64, hash.low64)
                                  : std::to_string(tick);
  // What a token is shown depends on the token, so only the public is always sent to the same
  // place.
  if (span.sealed && (name == address || call.context.grant().anonymous))
    response.life = HttpResponse::Life::kSealed;
  if (name != address)
    return HttpResponse{.head = {307, {{"Location", address}}}, .life = response.life};
  call.context.metrics().windows_sent.Increment();
  return response;
}

absl::StatusOr<HttpResponse> GetStream(const HttpCall& call) {
  if (const std::optional<Tick> from = call.target.Whole("from", kMaxTick)) {
    v1::ReadRequest request;
    request.set_match(call.match());
    request.set_from_tick(*from);
    request.set_follow(true);
    return Send(call, routes::kRead, request);
  }
  v1::SpectateRequest request;
  request.set_match(call.match());
  return Send(call, routes::kSpectate, request);
}

absl::StatusOr<HttpResponse> GetReplay(const HttpCall& call) {
  v1::ReadRequest request;
  request.set_match(call.match());
  if (const std::optional<Tick> from = call.target.Whole("from", kMaxTick))
    request.set_from_tick(*from);
  if (const std::optional<Tick> to = call.target.Whole("to", kMaxTick)) request.set_to_tick(*to);
  return Send(call, routes::kRead, request, !request.has_from_tick() && !request.has_to_tick());
}

absl::StatusOr<HttpResponse> GetKillCam(const HttpCall& call) {
  v1::KillCamRequest request;
  request.set_match(call.match());
  request.set_victim(call.target.Text("victim"));
  if (const std::optional<Tick> at = call.target.Whole("at", kMaxTick)) request.set_at_tick(*at);
  request.set_exact(call.target.Flag("exact"));
  if (const std::optional<double> seconds = call.target.Real("seconds_before"))
    request.set_seconds_before(*seconds);
  if (const std::optional<double> seconds = call.target.Real("seconds_after"))
    request.set_seconds_after(*seconds);
  return Send(call, routes::kKillCam, request);
}

absl::StatusOr<HttpResponse> GetClip(const HttpCall& call) {
  v1::ClipRequest request;
  request.set_match(call.match());
  request.set_name(call.target.path()[4]);
  return Send(call, routes::kReadClip, request);
}

}  // namespace reel
