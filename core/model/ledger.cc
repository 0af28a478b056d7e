#include "core/model/ledger.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/model/gaps.h"
#include "core/model/notes.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {
namespace {

using Edge = v1::Ledger::Edge;

const Edge& EdgeOf(const Edges& edges, TrackId track) {
  const auto found = edges.find(track);
  return found == edges.end() ? Edge::default_instance() : found->second;
}

bool Follows(const Edge& edge, const Envelope& envelope) {
  return envelope.writer == edge.writer() && envelope.number == edge.next_number();
}

absl::Status CheckOrder(const Edge& edge, const Envelope& envelope) {
  if (envelope.parts_before > 0) {
    const bool is_next_part =
        Follows(edge, envelope) && envelope.parts_after + 1 == edge.parts_due();
    if (is_next_part) return absl::OkStatus();
    return Aborted("it lacks the part before it");
  }
  if (edge.has_window() && envelope.first_tick <= edge.last_tick()) {
    return InvalidArgument("it starts at tick {}, but the track has reached {}",
                           envelope.first_tick, edge.last_tick());
  }
  if (envelope.is_baseline || envelope.opens_window()) return absl::OkStatus();
  const bool is_same_window = edge.has_window() && envelope.window == edge.window();
  const bool is_window_intact = edge.parts_due() == 0 && !edge.broken();
  if (Follows(edge, envelope) && is_same_window && is_window_intact) return absl::OkStatus();
  return Aborted("it lacks the chunk before it in its window");
}

absl::Status CheckTrackDeclaration(const v1::Summary& summary, const Envelope& envelope,
                                   const Notes& notes) {
  const auto track = std::ranges::find(summary.tracks(), envelope.track, &v1::Track::id);
  if (track == summary.tracks().end()) {
    if (!notes.track && !envelope.is_baseline) return InvalidArgument("its track is undeclared");
  } else if (notes.track && *notes.track != FromWire(*track)) {
    return InvalidArgument("it declares its track differently than before");
  }
  return absl::OkStatus();
}

// Returns the chunk's notes if it may come next.
absl::StatusOr<Notes> CheckChunk(const v1::Summary& summary, const Edges& edges,
                                 const Envelope& envelope) {
  absl::StatusOr<Notes> notes = Notes::Parse(envelope);
  if (!notes.ok()) return notes;
  if (IsDuplicate(edges, envelope)) return InvalidArgument("its number has been used");
  REEL_RETURN_IF_ERROR(CheckOrder(EdgeOf(edges, envelope.track), envelope));
  REEL_RETURN_IF_ERROR(CheckTrackDeclaration(summary, envelope, *notes));
  return notes;
}

void AddTrackIfNew(v1::Summary& summary, const Track& track) {
  if (std::ranges::count(summary.tracks(), track.id, &v1::Track::id) == 0) {
    *summary.add_tracks() = ToWire(track);
  }
}

// Adds the ticks of a chunk of the main track. `edge` still has the ticks of the chunk before it.
void AddMainTicks(v1::Summary& summary, const Edge& edge, const Envelope& envelope, bool late) {
  const bool continues = edge.has_window() && !edge.broken();
  if (late) {
    FillGap(summary, {continues ? edge.last_tick() + 1 : envelope.first_tick, envelope.last_tick});
  } else {
    if (!continues) MarkGapBefore(summary, envelope.first_tick);
    if (!summary.has_ticks()) summary.mutable_ticks()->set_from(envelope.first_tick);
    summary.mutable_ticks()->set_to(envelope.last_tick);
  }
  if (envelope.first_tick == envelope.window) summary.set_windows(summary.windows() + 1);
}

void AdvanceEdge(v1::Summary& summary, Edge& edge, const Envelope& envelope, bool late) {
  const bool lost_parts = edge.parts_due() > 0 && envelope.parts_before == 0;
  if (!Follows(edge, envelope) || lost_parts) edge.set_broken(true);
  edge.set_writer(envelope.writer);
  edge.set_next_number(envelope.number + 1);
  edge.set_parts_due(envelope.parts_after);
  // Ticks count as recorded once their payload is whole.
  if (envelope.is_baseline || envelope.parts_after > 0) return;

  if (envelope.track == kMainTrack) AddMainTicks(summary, edge, envelope, late);
  edge.set_window(envelope.window);
  edge.set_last_tick(envelope.last_tick);
  edge.set_broken(false);
}

absl::StatusOr<Notes> AddChunkAtEdges(v1::Ledger& ledger, Edges& edges, const Chunk& chunk,
                                      bool late) {
  const Envelope& envelope = chunk.envelope;
  v1::Summary& summary = *ledger.mutable_summary();
  const auto refusal = [&](const absl::Status& status) {
    return At(fmt::format("chunk {} of track {}", envelope.number, envelope.track), status);
  };
  absl::StatusOr<Notes> notes = CheckChunk(summary, edges, envelope);
  if (!notes.ok()) return refusal(notes.status());
  if (late) {
    for (const v1::Tag& tag : summary.tags()) notes->tags.erase(tag.key());
  }
  const absl::Status tagged = AddTagsToLedger(ledger, notes->tags);
  if (!tagged.ok()) return refusal(tagged);

  if (notes->track) AddTrackIfNew(summary, *notes->track);
  summary.set_bytes(summary.bytes() + chunk.payload.size() + envelope.notes.size());
  AdvanceEdge(summary, edges[envelope.track], envelope, late);
  return notes;
}

}  // namespace

v1::Ledger NewLedger() {
  v1::Ledger ledger;
  *ledger.mutable_summary()->add_tracks() = ToWire(Track{.id = kMainTrack, .name = "main"});
  return ledger;
}

bool IsDuplicate(const Edges& edges, const Envelope& envelope) {
  const Edge& edge = EdgeOf(edges, envelope.track);
  return envelope.writer == edge.writer() && envelope.number < edge.next_number();
}

absl::StatusOr<Notes> AddToLedger(v1::Ledger& ledger, const Chunk& chunk) {
  return AddChunkAtEdges(ledger, *ledger.mutable_edges(), chunk, /*late=*/false);
}

absl::StatusOr<Notes> AddLateToLedger(v1::Ledger& ledger, Edges& edges, const Chunk& chunk) {
  return AddChunkAtEdges(ledger, edges, chunk, /*late=*/true);
}

absl::Status AddTagsToLedger(v1::Ledger& ledger, const Tags& tags) {
  if (tags.empty()) return absl::OkStatus();
  Tags all = FromWire(ledger.summary().tags());
  for (const auto& [key, value] : tags) {
    REEL_RETURN_IF_ERROR(ValidateTag(key, value));
    // Several writers together may pass the limit. That drops the tag, and must not cost a chunk.
    if (all.size() < kMaxTags || all.contains(key)) all[key] = value;
  }
  SetTags(all, *ledger.mutable_summary()->mutable_tags());
  return absl::OkStatus();
}

void MarkComplete(v1::Ledger& ledger, std::optional<Tick> last_tick) {
  v1::Summary& summary = *ledger.mutable_summary();
  if (last_tick) MarkGapBefore(summary, std::clamp<Tick>(*last_tick, 0, kMaxTick) + 1);
  summary.set_state(v1::Summary::STATE_COMPLETE);
}

std::optional<Tick> LastTick(const MatchInfo& match) {
  if (!match.ticks) return std::nullopt;
  return match.gaps.empty() ? match.ticks->to : std::max(match.ticks->to, match.gaps.back().to);
}

}  // namespace reel
