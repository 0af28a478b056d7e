#include "core/query/cursor.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/run.h"
#include "core/model/topics.h"
#include "core/model/wire.h"
#include "core/query/kill_cam.h"
#include "reel/limits.h"

namespace reel {
namespace {

// A response stops growing at this size, which one more run cannot take past gRPC's limit.
constexpr size_t kResponseBytes = 512 << 10;

// As a track's next number, this is past every chunk of its window.
constexpr uint64_t kSkipWindow = kMaxTick;

bool StartsSegment(const v1::Run& run) {
  if (!OpensWindow(run) || run.noted().empty() || run.noted(0).chunk() != 0) return false;
  v1::Notes notes;
  return ParseQuietly(run.noted(0).notes(), notes) &&
         std::ranges::count(notes.events(), kSegment, &v1::Event::type) > 0;
}

}  // namespace

Cursor::Cursor(std::shared_ptr<MatchView> match, CursorRequest request)
    : match_(std::move(match)), request_(std::move(request)) {}

Cursor::Cursor(std::shared_ptr<MatchView> match, Position position)
    : match_(std::move(match)), planned_(true), position_(std::move(position)) {}

absl::StatusOr<Cursor::Progress> Cursor::Poll(v1::ReadResponse& response) {
  response.Clear();
  if (queued_.empty() && !finished_) {
    // The summary is read before the chunks, so that all it speaks of is there to be found.
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match_->Summary());
    if (!planned_) {
      REEL_ASSIGN_OR_RETURN(planned_, Plan(summary, *response.mutable_clip()));
      if (!planned_) return Progress::kWaiting;
    }
    REEL_RETURN_IF_ERROR(FillQueue(summary));
  }

  size_t bytes = response.clip().packed_header().size();
  auto run = queued_.begin();
  for (; run != queued_.end() && bytes < kResponseBytes; ++run) {
    bytes += run->ByteSizeLong();
    *response.add_runs() = std::move(*run);
  }
  queued_.erase(queued_.begin(), run);
  for (std::string& damage : damage_) response.add_damage(std::move(damage));
  damage_.clear();
  if (bytes > 0 || !response.damage().empty()) return Progress::kResponse;
  return finished_ ? Progress::kDone : Progress::kWaiting;
}

absl::StatusOr<bool> Cursor::Plan(const v1::Summary& summary, v1::Clip& clip) {
  REEL_ASSIGN_OR_RETURN(const v1::Header listing, match_->Listing());
  const MatchInfo match = FromWire(FromWire(listing), summary);
  REEL_ASSIGN_OR_RETURN(const bool planned,
                        std::visit([&](const auto& any) { return Plan(match, any); }, request_));
  if (!planned) return false;
  REEL_ASSIGN_OR_RETURN(*clip.mutable_packed_header(), match_->PackedHeader());
  *clip.mutable_ticks() = ToWire(position_.ticks);
  *clip.mutable_tags() = summary.tags();
  *clip.mutable_recorded() = summary.ticks();
  if (death_) *clip.mutable_subject() = ToWire(*death_);
  if (match.state == MatchState::kLive) clip.set_live_period_seconds(kChunkSeconds);
  clip.set_starts_in_gap(std::ranges::any_of(match.gaps, [&](TickRange gap) {
    return gap.from <= position_.ticks.from && position_.ticks.from <= gap.to;
  }));
  // A copy of a whole match keeps the header as it was written. A clip is made to be passed on.
  const auto* read = std::get_if<ReadRequest>(&request_);
  if (read != nullptr && !read->from && !read->to) {
    *clip.mutable_private_tags() = summary.private_tags();
  } else {
    REEL_RETURN_IF_ERROR(SetClipMap(match.header, clip));
  }
  return true;
}

absl::Status Cursor::SetClipMap(const MatchHeader& header, v1::Clip& clip) {
  MatchHeader then{.map = header.map, .map_version = header.map_version};
  REEL_ASSIGN_OR_RETURN(const bool is_named, match_->SetMapAt(position_.ticks.from, then));
  if (!is_named) return absl::OkStatus();
  clip.mutable_map()->set_name(then.map);
  clip.mutable_map()->set_version(then.map_version);
  return absl::OkStatus();
}

absl::StatusOr<bool> Cursor::Plan(const MatchInfo& match, const KillCamRequest& request) {
  REEL_ASSIGN_OR_RETURN(const std::optional<KillCamPlan> plan,
                        PlanKillCam(*match_, match, request));
  if (!plan) return false;
  return Plan(match, *plan);
}

absl::StatusOr<bool> Cursor::Plan(const MatchInfo& /*match*/, const KillCamPlan& plan) {
  death_ = plan.death;
  position_.ticks = plan.ticks;
  return true;
}

absl::StatusOr<bool> Cursor::Plan(const MatchInfo& match, const SpectateRequest& /*request*/) {
  ReadRequest read{.follow = true};
  if (match.ticks && match.state == MatchState::kLive) {
    REEL_ASSIGN_OR_RETURN(read.from, match_->WindowAt(kMainTrack, match.ticks->to));
  }
  return Plan(match, read);
}

absl::StatusOr<bool> Cursor::Plan(const MatchInfo& match, const ReadRequest& request) {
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
  position_.ticks = {std::max(asked.from, match.ticks->from),
                     std::min(asked.to, follow ? kMaxTick : match.ticks->to)};
  return true;
}

absl::Status Cursor::FillQueue(const v1::Summary& summary) {
  bool queued_any = false;
  while (true) {
    REEL_ASSIGN_OR_RETURN(queued_any, QueueWindow(summary));
    // A kill cam is wanted whole, so its windows share a response.
    if (!queued_any || !death_) break;
    const bool has_caught_up =
        position_.through >= std::min(position_.ticks.to, summary.ticks().to());
    if (has_caught_up || QueuedBytes() >= kResponseBytes) break;
  }
  const bool more_to_come =
      summary.state() == v1::Summary::STATE_LIVE && summary.ticks().to() < position_.ticks.to;
  finished_ = !more_to_come && (!queued_any || position_.through >= position_.ticks.to);
  return absl::OkStatus();
}

absl::StatusOr<bool> Cursor::QueueWindow(const v1::Summary& summary) {
  // Going no further than the summary keeps out tracks that it does not list yet.
  Tick through = std::min(position_.ticks.to, summary.ticks().to());
  REEL_ASSIGN_OR_RETURN(std::vector<v1::Run> main, ReadNextChunks(kMainTrack, through));
  const auto first = std::ranges::find(main, false, &v1::Run::is_baseline);
  // A kill cam ends with its segment. On a live match, that may end after the clip was planned.
  const bool starts_after_death = death_ && first != main.end() && first->window() > death_->tick;
  if (starts_after_death && StartsSegment(*first)) {
    position_.ticks.to = first->window() - 1;
    through = position_.ticks.to;
    main.clear();
  }
  if (!main.empty()) through = std::min(through, LastTickOf(main.back()));

  for (const v1::Track& track : summary.tracks()) {
    if (track.id() == kMainTrack || track.kind() == v1::Track::KIND_OTHER) continue;
    while (true) {
      REEL_ASSIGN_OR_RETURN(std::vector<v1::Run> runs, ReadNextChunks(track.id(), through));
      if (runs.empty()) break;
      Queue(std::move(runs));
    }
  }
  if (main.empty()) return false;
  if (main.back().parts_after() == 0) position_.through = LastTickOf(main.back());
  Queue(std::move(main));
  return true;
}

absl::StatusOr<std::vector<v1::Run>> Cursor::ReadNextChunks(TrackId track, Tick through) {
  Place& place = position_.places[track];
  if (!place.window) {
    REEL_ASSIGN_OR_RETURN(place.window, match_->WindowAt(track, position_.ticks.from));
  }
  std::vector<v1::Run> runs;
  while (true) {
    // The next window is sought first: once it exists, this one has all the chunks it ever will.
    REEL_ASSIGN_OR_RETURN(const std::optional<Tick> next,
                          match_->WindowAfter(track, place.window.value_or(position_.ticks.from)));
    absl::Status status;
    if (place.window) {
      status = match_->ReadWindow(track, *place.window, {place.next_number, through}, runs);
    }
    if (!runs.empty()) {
      place.next_number = runs.back().first_number() + runs.back().sizes_size();
      status = PrependBaseline(track, runs);
      if (status.ok()) return runs;
      runs.clear();
      place.next_number = kSkipWindow;
    }
    if (absl::IsDataLoss(status)) {
      // Damage costs only the rest of its window, and the reader is told of it.
      damage_.push_back(Message(status));
      place.next_number = kSkipWindow;
    } else {
      REEL_RETURN_IF_ERROR(status);
    }
    if (!next || *next > through) return runs;
    place.window = next;
    place.next_number = 0;
  }
}

absl::Status Cursor::PrependBaseline(TrackId track, std::vector<v1::Run>& runs) {
  if (!runs.front().has_baseline()) return absl::OkStatus();
  Place& place = position_.places[track];
  const std::pair<WriterId, uint64_t> baseline(runs.front().writer(), runs.front().baseline());
  if (place.baseline == baseline) return absl::OkStatus();
  std::vector<Chunk> parts;
  REEL_RETURN_IF_ERROR(match_->ReadBaseline(track, baseline.first, baseline.second, parts));
  std::ranges::move(RunsOf(parts), std::inserter(runs, runs.begin()));
  place.baseline = baseline;
  return absl::OkStatus();
}

size_t Cursor::QueuedBytes() const {
  size_t bytes = 0;
  for (const v1::Run& run : queued_) bytes += run.payloads().size();
  return bytes;
}

void Cursor::Queue(std::vector<v1::Run> runs) {
  std::ranges::move(runs, std::back_inserter(queued_));
}

}  // namespace reel
