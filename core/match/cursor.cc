#include "core/match/cursor.h"

#include <algorithm>
#include <utility>

#include "core/match/kill_cam.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "core/match/wire.h"
#include "reel/limits.h"

namespace reel {
namespace {

// A response stops growing at this size, which one more run cannot take past gRPC's limit.
constexpr size_t kResponseBytes = 512 << 10;

bool StartsSegment(const Envelope& envelope) {
  if (!envelope.opens_window()) return false;
  const absl::StatusOr<Notes> notes = Notes::Parse(envelope);
  return notes.ok() && std::ranges::count(notes->events, kSegment, &Event::type) > 0;
}

}  // namespace

Cursor::Cursor(std::shared_ptr<MatchView> match, ClipRequest request)
    : match_(std::move(match)), request_(std::move(request)) {}

absl::StatusOr<Cursor::Progress> Cursor::Poll(v1::ReadResponse& response) {
  response.Clear();
  if (queued_.empty() && !finished_) {
    // The summary is read before the chunks, so that all it speaks of is there to be found.
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match_->Summary());
    if (!ticks_) {
      REEL_ASSIGN_OR_RETURN(const bool planned, Plan(summary, *response.mutable_clip()));
      if (!planned) return Progress::kWaiting;
    }
    REEL_ASSIGN_OR_RETURN(const bool gathered, Gather(summary));
    const bool more_to_come =
        summary.state() == v1::Summary::STATE_LIVE && summary.ticks().to() < ticks_->to;
    finished_ = !gathered && !more_to_come;
  }

  size_t bytes = response.clip().packed_header().size();
  auto run = queued_.begin();
  for (; run != queued_.end() && bytes < kResponseBytes; ++run) {
    bytes += run->ByteSizeLong();
    *response.add_runs() = std::move(*run);
  }
  queued_.erase(queued_.begin(), run);
  for (std::string& damage : std::exchange(damage_, {})) response.add_damage(std::move(damage));
  if (bytes > 0 || !response.damage().empty()) return Progress::kResponse;
  return finished_ ? Progress::kDone : Progress::kWaiting;
}

absl::StatusOr<bool> Cursor::Plan(const v1::Summary& summary, v1::Clip& clip) {
  const auto* kill_cam = std::get_if<KillCamRequest>(&request_);
  if (kill_cam != nullptr) {
    REEL_RETURN_IF_ERROR(Validate(*kill_cam));
    const bool reached =
        !kill_cam->at || (summary.has_ticks() && summary.ticks().to() >= *kill_cam->at);
    if (!reached && summary.state() == v1::Summary::STATE_LIVE) return false;
  }
  REEL_ASSIGN_OR_RETURN(*clip.mutable_packed_header(), match_->PackedHeader());
  REEL_ASSIGN_OR_RETURN(MatchHeader header, UnpackHeader(clip.packed_header()));
  const MatchInfo match = FromWire(std::move(header), summary);
  REEL_ASSIGN_OR_RETURN(const bool planned,
                        kill_cam != nullptr ? PlanKillCam(match, clip) : PlanRead(match));
  if (!planned) return false;
  *clip.mutable_ticks() = ToWire(*ticks_);
  *clip.mutable_tags() = summary.tags();
  return true;
}

absl::StatusOr<bool> Cursor::PlanKillCam(const MatchInfo& match, v1::Clip& clip) {
  const auto& request = std::get<KillCamRequest>(request_);
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, match_->Events());
  REEL_ASSIGN_OR_RETURN(const Event death, FindDeath(match, events, request));
  ticks_ = KillCamTicks(match, events, death.tick, request);
  death_ = death.tick;
  *clip.mutable_subject() = ToWire(death);
  return true;
}

absl::StatusOr<bool> Cursor::PlanRead(const MatchInfo& match) {
  const auto& request = std::get<ReadRequest>(request_);
  const TickRange asked{request.from.value_or(0), request.to.value_or(kMaxTick)};
  if (asked.from > asked.to) {
    return InvalidArgument("the range ends at tick {}, before it starts at {}", asked.to,
                           asked.from);
  }
  const bool follow = request.follow && match.state == MatchState::kLive;
  if (follow && (!match.ticks || match.ticks->to < asked.from)) return false;
  if (!match.ticks) return OutOfRange("match {} has no ticks", Quoted(match.header.id));
  if (asked.from > match.ticks->to || asked.to < match.ticks->from) {
    return OutOfRange("match {} runs from tick {} to {}, and the range lies outside it",
                      Quoted(match.header.id), match.ticks->from, match.ticks->to);
  }
  ticks_ = {std::max(asked.from, match.ticks->from),
            std::min(asked.to, follow ? kMaxTick : match.ticks->to)};
  return true;
}

absl::StatusOr<bool> Cursor::Gather(const v1::Summary& summary) {
  // Going no further than the summary keeps out tracks that it does not list yet.
  Tick through = std::min(ticks_->to, summary.ticks().to());
  REEL_ASSIGN_OR_RETURN(std::vector<Chunk> main, Take(kMainTrack, through));
  const auto opening = std::ranges::find_if(main, &Envelope::opens_window, &Chunk::envelope);
  if (death_ && opening != main.end() && opening->envelope.window > *death_ &&
      StartsSegment(opening->envelope)) {
    through = ticks_->to = opening->envelope.window - 1;
    main.clear();
  }
  if (!main.empty()) through = std::min(through, main.back().envelope.last_tick);

  for (const v1::Track& track : summary.tracks()) {
    if (track.id() == kMainTrack || track.kind() == v1::Track::KIND_CLIP) continue;
    while (true) {
      REEL_ASSIGN_OR_RETURN(const std::vector<Chunk> chunks, Take(track.id(), through));
      if (chunks.empty()) break;
      Queue(chunks);
    }
  }
  Queue(main);
  return !main.empty();
}

absl::StatusOr<std::vector<Chunk>> Cursor::Take(TrackId track, Tick through) {
  Place& place = places_[track];
  if (!place.window) {
    REEL_ASSIGN_OR_RETURN(place.window, match_->WindowAt(track, ticks_->from));
  }
  std::vector<Chunk> chunks;
  while (true) {
    // The next window is sought first: once it exists, this one has all the chunks it ever will.
    REEL_ASSIGN_OR_RETURN(const std::optional<Tick> next,
                          match_->WindowAfter(track, place.window.value_or(ticks_->from)));
    absl::Status status;
    if (place.window)
      status = match_->ReadWindow(track, *place.window, place.next_number, through, chunks);
    std::erase_if(chunks, [&](const Chunk& chunk) { return chunk.envelope.first_tick > through; });
    if (!chunks.empty()) {
      place.next_number = chunks.back().envelope.number + 1;
      status = TakeBaseline(chunks.front().envelope, chunks);
      if (status.ok()) return chunks;
      chunks.clear();
      place.next_number = kMaxTick;
    }
    REEL_RETURN_IF_ERROR(Tolerate(status));
    if (!status.ok()) place.next_number = kMaxTick;
    if (!next || *next > through) return chunks;
    place.window = next;
    place.next_number = 0;
  }
}

absl::Status Cursor::TakeBaseline(const Envelope& opening, std::vector<Chunk>& chunks) {
  if (!opening.baseline) return absl::OkStatus();
  Place& place = places_[opening.track];
  const std::pair baseline(opening.writer, *opening.baseline);
  if (place.baseline == baseline) return absl::OkStatus();
  std::vector<Chunk> parts;
  REEL_RETURN_IF_ERROR(match_->ReadBaseline(opening.track, baseline.first, baseline.second, parts));
  chunks.insert(chunks.begin(), parts.begin(), parts.end());
  place.baseline = baseline;
  return absl::OkStatus();
}

absl::Status Cursor::Tolerate(const absl::Status& status) {
  if (!absl::IsDataLoss(status)) return status;
  damage_.push_back(Message(status));
  return absl::OkStatus();
}

void Cursor::Queue(const std::vector<Chunk>& chunks) {
  RunBuilder builder;
  for (const Chunk& chunk : chunks) {
    if (!builder.Takes(chunk)) queued_.push_back(builder.Finish());
    builder.Add(chunk);
  }
  if (!builder.empty()) queued_.push_back(builder.Finish());
}

}  // namespace reel
