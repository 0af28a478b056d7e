#include "core/model/ledger.h"

#include <algorithm>
#include <utility>

#include "core/model/notes.h"
#include "core/base/status.h"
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
    if (Follows(edge, envelope) && envelope.parts_after + 1 == edge.parts_due()) return {};
    return Aborted("it lacks the part before it");
  }
  if (edge.has_window() && envelope.first_tick <= edge.last_tick()) {
    return InvalidArgument("it starts at tick {}, but the track has reached {}",
                           envelope.first_tick, edge.last_tick());
  }
  if (envelope.is_baseline || envelope.opens_window()) return {};
  if (Follows(edge, envelope) && edge.has_window() && envelope.window == edge.window() &&
      edge.parts_due() == 0 && !edge.broken()) {
    return {};
  }
  return Aborted("it lacks the chunk before it in its window");
}

absl::Status CheckNotes(const v1::Summary& summary, const Envelope& envelope, const Notes& notes) {
  const auto track = std::ranges::find(summary.tracks(), envelope.track, &v1::Track::id);
  if (track == summary.tracks().end()) {
    if (!notes.track && !envelope.is_baseline) return InvalidArgument("its track is undeclared");
  } else if (notes.track && *notes.track != FromWire(*track)) {
    return InvalidArgument("it declares its track differently than before");
  }
  return absl::OkStatus();
}

void EnterTrack(v1::Summary& summary, const Track& track) {
  if (std::ranges::count(summary.tracks(), track.id, &v1::Track::id) == 0)
    *summary.add_tracks() = ToWire(track);
}

void AddGap(v1::Summary& summary, TickRange gap) {
  if (gap.from <= gap.to) *summary.add_gaps() = ToWire(gap);
}

void AddGapBefore(v1::Summary& summary, Tick tick) {
  if (summary.has_ticks()) AddGap(summary, {summary.ticks().to() + 1, tick - 1});
}

// For ticks that may lie anywhere: before the match's first, in a gap, or past its last.
void Cover(v1::Summary& summary, TickRange ticks) {
  const TickRange had = summary.has_ticks() ? FromWire(summary.ticks()) : ticks;
  const Repeated<v1::TickRange> gaps = std::exchange(*summary.mutable_gaps(), {});
  const Tick reach = gaps.empty() ? had.to : std::max(had.to, gaps.rbegin()->to());
  AddGap(summary, {ticks.to + 1, had.from - 1});
  for (const v1::TickRange& gap : gaps) {
    AddGap(summary, {gap.from(), std::min(gap.to(), ticks.from - 1)});
    AddGap(summary, {std::max(gap.from(), ticks.to + 1), gap.to()});
  }
  AddGap(summary, {reach + 1, ticks.from - 1});
  *summary.mutable_ticks() =
      ToWire(TickRange{std::min(had.from, ticks.from), std::max(had.to, ticks.to)});
}

absl::StatusOr<Notes> EnterAt(v1::Ledger& ledger, Edges& edges, const Chunk& chunk, bool late) {
  const Envelope& envelope = chunk.envelope;
  v1::Summary& summary = *ledger.mutable_summary();
  absl::StatusOr<Notes> notes = Notes::Parse(envelope);
  absl::Status status = notes.status();
  if (IsRepeat(edges, envelope)) status.Update(InvalidArgument("its number has been used"));
  status.Update(CheckOrder(EdgeOf(edges, envelope.track), envelope));
  if (status.ok()) status = CheckNotes(summary, envelope, *notes);
  if (status.ok() && late) {
    for (const v1::Tag& tag : summary.tags()) notes->tags.erase(tag.key());
  }
  if (status.ok()) status = EnterTags(ledger, notes->tags);
  if (!status.ok()) {
    return At(fmt::format("chunk {} of track {}", envelope.number, envelope.track), status);
  }

  if (notes->track) EnterTrack(summary, *notes->track);
  summary.set_bytes(summary.bytes() + chunk.payload.size() + envelope.notes.size());

  Edge& edge = edges[envelope.track];
  if (!Follows(edge, envelope) || (edge.parts_due() > 0 && envelope.parts_before == 0)) {
    edge.set_broken(true);
  }
  edge.set_writer(envelope.writer);
  edge.set_next_number(envelope.number + 1);
  edge.set_parts_due(envelope.parts_after);
  // Ticks count as recorded once their payload is whole.
  if (envelope.is_baseline || envelope.parts_after > 0) return notes;

  if (envelope.track == kMainTrack) {
    const bool joined = edge.has_window() && !edge.broken();
    if (late) {
      Cover(summary, {joined ? edge.last_tick() + 1 : envelope.first_tick, envelope.last_tick});
    } else {
      if (!joined) AddGapBefore(summary, envelope.first_tick);
      if (!summary.has_ticks()) summary.mutable_ticks()->set_from(envelope.first_tick);
      summary.mutable_ticks()->set_to(envelope.last_tick);
    }
    if (envelope.first_tick == envelope.window) summary.set_windows(summary.windows() + 1);
  }
  edge.set_window(envelope.window);
  edge.set_last_tick(envelope.last_tick);
  edge.set_broken(false);
  return notes;
}

}  // namespace

v1::Ledger NewLedger() {
  v1::Ledger ledger;
  *ledger.mutable_summary()->add_tracks() = ToWire(Track{.id = kMainTrack, .name = "main"});
  return ledger;
}

bool IsRepeat(const Edges& edges, const Envelope& envelope) {
  const Edge& edge = EdgeOf(edges, envelope.track);
  return envelope.writer == edge.writer() && envelope.number < edge.next_number();
}

absl::StatusOr<Notes> Enter(v1::Ledger& ledger, const Chunk& chunk) {
  return EnterAt(ledger, *ledger.mutable_edges(), chunk, /*late=*/false);
}

absl::StatusOr<Notes> EnterLate(v1::Ledger& ledger, Edges& edges, const Chunk& chunk) {
  return EnterAt(ledger, edges, chunk, /*late=*/true);
}

void KeepOnly(v1::Summary& summary, std::span<const TickRange> kept) {
  const Repeated<v1::TickRange> gaps = std::exchange(*summary.mutable_gaps(), {});
  for (size_t i = 0; i < kept.size(); ++i) {
    if (i > 0) AddGap(summary, {kept[i - 1].to + 1, kept[i].from - 1});
    for (const v1::TickRange& gap : gaps)
      AddGap(summary, {std::max(gap.from(), kept[i].from), std::min(gap.to(), kept[i].to)});
  }
  *summary.mutable_ticks() = ToWire(TickRange{kept.front().from, kept.back().to});
}

void LoseAllBut(v1::Summary& summary, std::span<const TickRange> left) {
  if (!summary.has_ticks()) return;
  const Repeated<v1::TickRange> gaps = std::exchange(*summary.mutable_gaps(), {});
  Tick next = summary.ticks().from();
  for (const TickRange range : left) {
    AddGap(summary, {next, range.from - 1});
    next = range.to + 1;
  }
  AddGap(summary, {next, std::max(summary.ticks().to(), gaps.empty() ? 0 : gaps.rbegin()->to())});
}

absl::Status EnterTags(v1::Ledger& ledger, const Tags& tags) {
  if (tags.empty()) return absl::OkStatus();
  Tags all;
  MergeTags(ledger.summary().tags(), all);
  for (const auto& [key, value] : tags) {
    REEL_RETURN_IF_ERROR(ValidateTag(key, value));
    // Each writer keeps to the limit, but together they may not, which must not cost a chunk.
    if (all.size() < kMaxTags || all.contains(key)) all[key] = value;
  }
  SetTags(all, *ledger.mutable_summary()->mutable_tags());
  return absl::OkStatus();
}

void Complete(v1::Ledger& ledger, std::optional<Tick> last_tick) {
  v1::Summary& summary = *ledger.mutable_summary();
  if (last_tick) AddGapBefore(summary, std::clamp<Tick>(*last_tick, 0, kMaxTick) + 1);
  summary.set_state(v1::Summary::STATE_COMPLETE);
}

std::optional<Tick> LastTick(const MatchInfo& match) {
  if (!match.ticks) return std::nullopt;
  return match.gaps.empty() ? match.ticks->to : std::max(match.ticks->to, match.gaps.back().to);
}

}  // namespace reel
