// Pins, and the two ways in which a match's data goes: all of it, or all that is not pinned.
#include <algorithm>
#include <set>

#include "core/base/status.h"
#include "core/model/ledger.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/apply_record.h"

namespace reel {
namespace {

v1::Summary& SummaryOf(const Workbench& bench) {
  return *bench.match.entry().mutable_ledger()->mutable_summary();
}

bool Within(TickRange inner, TickRange outer) {
  return outer.from <= inner.from && inner.to <= outer.to;
}

// Finds what pinned ticks need in order to play, and deletes the rest.
class Trimmer {
 public:
  explicit Trimmer(const Workbench& bench)
      : bench_(bench),
        summary_(SummaryOf(bench)),
        data_(keys::Data(bench.match.entry().serial())) {}

  // Gives false, having changed nothing, if none of the pinned ticks was ever recorded.
  absl::StatusOr<bool> Trim(std::vector<TickRange> pins) {
    std::ranges::sort(pins, {}, &TickRange::from);
    REEL_ASSIGN_OR_RETURN(kept_, KeepWindows(kMainTrack, pins));
    if (kept_.empty()) return false;
    for (const v1::Track& track : summary_.tracks()) {
      if (track.id() != kMainTrack) REEL_RETURN_IF_ERROR(KeepWindows(track.id(), kept_).status());
    }
    REEL_RETURN_IF_ERROR(KeepBaselines());
    REEL_RETURN_IF_ERROR(KeepNotes(pins));

    for (const auto& [from, past] : doomed_) bench_.batch.DeleteRange(from, past);
    KeepOnly(summary_, kept_);
    summary_.set_bytes(bytes_);
    summary_.set_windows(windows_);
    bench_.match.entry().set_stored_bytes(stored_bytes_);
    return true;
  }

 private:
  // Keeps the windows that cover these ranges, which are in order, and gives the ticks that those
  // hold.
  absl::StatusOr<std::vector<TickRange>> KeepWindows(TrackId track,
                                                     const std::vector<TickRange>& ranges) {
    const std::string prefix = keys::Windows(data_, track);
    std::vector<TickRange> held;
    Tick undecided = 0;
    for (const TickRange range : ranges) {
      REEL_ASSIGN_OR_RETURN(
          const std::optional<Tick> covering,
          NearestWindow(bench_.database, data_, track, range.from, Direction::kBackward));
      const Tick first = std::max(undecided, covering.value_or(range.from));
      doomed_.emplace_back(keys::Join(prefix, undecided), keys::Join(prefix, first));
      bool joined = !held.empty() && first == undecided;
      undecided = kMaxTick + 1;
      REEL_RETURN_IF_ERROR(ScanMessages<v1::Run>(bench_.database, prefix, keys::Join("", first),
                                                 [&](std::string_view key, const v1::Run& run) {
                                                   if (run.window() > range.to)
                                                     return (undecided = run.window()), false;
                                                   if (!std::exchange(joined, true))
                                                     held.push_back({run.window(), run.window()});
                                                   held.back().to = LastTickOf(run);
                                                   if (run.has_baseline())
                                                     baselines_.insert(keys::Join(
                                                         "", track, run.writer(), run.baseline()));
                                                   if (CountsAsWindow(run)) ++windows_;
                                                   Count(key, run);
                                                   return true;
                                                 }));
    }
    doomed_.emplace_back(keys::Join(prefix, undecided), keys::Past(prefix));
    return held;
  }

  absl::Status KeepBaselines() {
    const std::string prefix = keys::Baselines(data_);
    return ScanMessages<v1::Run>(
        bench_.database, prefix, "", [&](std::string_view key, const v1::Run& run) {
          const bool needed = baselines_.contains(
              keys::Join("", run.track(), run.writer(), run.first_number() - run.parts_before()));
          needed ? Count(key, run) : Doom(prefix, key);
          return true;
        });
  }

  // The header, the roster and the segments stay, since they say who may see what and where clips
  // end.
  absl::Status KeepNotes(const std::vector<TickRange>& pins) {
    const std::string events = keys::Events("");
    const std::string clips = keys::Clips("");
    const std::string clip_data = keys::ClipData("");
    std::set<std::string, std::less<>> filtered;
    const auto needed = [&](std::string_view key, std::string_view value) {
      const auto within = [](TickRange ticks, const std::vector<TickRange>& ranges) {
        return std::ranges::any_of(ranges, [&](TickRange range) { return Within(ticks, range); });
      };
      const bool is_event = key.starts_with(events) || key.starts_with(keys::Topics(""));
      if (v1::Event event; is_event && ParseQuietly(value, event))
        return event.type() == kSegment || within({event.tick(), event.tick()}, kept_);
      if (internal::StoredClip clip; key.starts_with(clips) && ParseQuietly(value, clip)) {
        if (!within(FromWire(clip.clip().ticks()), pins)) return false;
        if (clip.has_own()) filtered.insert(keys::ClipData("", clip.writer(), clip.own()));
        return true;
      }
      return !key.starts_with(clip_data) ||
             filtered.contains(key.substr(0, keys::ClipData("", 0, 0).size()));
    };
    return bench_.database.Scan(
        data_, events, Direction::kForward, [&](std::string_view key, std::string_view value) {
          needed(key, value) ? void(stored_bytes_ += key.size() + value.size()) : Doom(data_, key);
          return true;
        });
  }

  void Count(std::string_view key, const v1::Run& run) {
    bytes_ += run.payloads().size() + run.archived().payload_bytes();
    stored_bytes_ += key.size() + run.ByteSizeLong() + run.archived().payload_bytes();
  }

  void Doom(std::string prefix, std::string_view key) { bench_.batch.Delete(prefix.append(key)); }

  const Workbench& bench_;
  v1::Summary& summary_;
  const std::string data_;
  std::vector<TickRange> kept_;
  std::set<std::string> baselines_;
  std::vector<std::pair<std::string, std::string>> doomed_;
  uint64_t bytes_ = 0;
  uint64_t stored_bytes_ = 0;
  uint64_t windows_ = 0;
};

}  // namespace

void MarkWaste(const Workbench& bench) {
  bench.batch.Put(keys::Join(keys::kWaste, bench.match.entry().serial()),
                  keys::Join("", bench.match.entry().applied()));
}

absl::Status PinTicks(const Workbench& bench, const internal::Record::Pin& pin) {
  v1::Summary& summary = SummaryOf(bench);
  if (!pin.has_ticks()) {
    summary.set_pinned(true);
    return absl::OkStatus();
  }
  const TickRange ticks = FromWire(pin.ticks());
  if (ticks.from < 0 || ticks.from > ticks.to || ticks.to > kMaxTick)
    return InvalidArgument("ticks {} to {} are no range", ticks.from, ticks.to);
  const bool lost = std::ranges::any_of(
      summary.gaps(), [&](const v1::TickRange& gap) { return Within(ticks, FromWire(gap)); });
  if (!bench.match.live() &&
      (!summary.has_ticks() || ticks.to < summary.ticks().from() ||
       ticks.from > summary.ticks().to() || (lost && bench.match.entry().trimmed())))
    return OutOfRange("it has none of the ticks from {} to {}", ticks.from, ticks.to);
  if (std::ranges::any_of(summary.pinned_clips(),
                          [&](const v1::TickRange& one) { return FromWire(one) == ticks; }))
    return absl::OkStatus();
  if (std::cmp_greater_equal(summary.pinned_clips_size(), kMaxPins))
    return ResourceExhausted("a match may have {} pinned clips", kMaxPins);
  *summary.add_pinned_clips() = pin.ticks();
  return absl::OkStatus();
}

absl::Status UnpinTicks(const Workbench& bench, const internal::Record::Pin& pin) {
  v1::Summary& summary = SummaryOf(bench);
  const TickRange ticks = pin.has_ticks() ? FromWire(pin.ticks()) : TickRange{0, kMaxTick};
  Repeated<v1::TickRange>& clips = *summary.mutable_pinned_clips();
  const auto gone = std::remove_if(clips.begin(), clips.end(), [&](const v1::TickRange& clip) {
    return Within(FromWire(clip), ticks);
  });
  if (pin.has_ticks() && gone == clips.end())
    return NotFound("no pinned clip lies within ticks {} to {}", ticks.from, ticks.to);
  clips.erase(gone, clips.end());
  if (!pin.has_ticks()) summary.set_pinned(false);
  bench.match.entry().set_only_pins(false);
  return absl::OkStatus();
}

absl::Status DeleteMatch(const Workbench& bench, bool force) {
  internal::StoredMatch& entry = bench.match.entry();
  const v1::Summary& summary = entry.ledger().summary();
  if (!force && (summary.pinned() || !summary.pinned_clips().empty()))
    return FailedPrecondition("it has pins; unpin it, or delete it by force");

  const std::string data = keys::Data(entry.serial());
  std::set<std::string> players;
  const absl::Status read =
      ScanMessages<v1::Event>(bench.database, keys::Events(data), "",
                              [&](std::string_view /*key*/, const v1::Event& event) {
                                players.insert({event.actor(), event.target()});
                                return true;
                              });
  if (!absl::IsDataLoss(read)) REEL_RETURN_IF_ERROR(read);
  const absl::Status listed =
      ScanMessages<v1::Player>(bench.database, keys::Roster(data), "",
                               [&](std::string_view /*key*/, const v1::Player& player) {
                                 players.insert(player.id());
                                 return true;
                               });
  if (!absl::IsDataLoss(listed)) REEL_RETURN_IF_ERROR(listed);
  for (const std::string& player : players)
    bench.batch.Delete(keys::Join(keys::MatchesOf(player), entry.serial()));
  bench.batch.Delete(keys::Listing(entry.serial()));
  bench.batch.DeleteRange(data, keys::Past(data));
  if (entry.has_kill_cams_from_tick()) DeleteKillCams(bench.batch, entry.serial());
  MarkWaste(bench);

  bench.match.KeepNothing();
  entry.Clear();
  entry.set_deleted(true);
  return absl::OkStatus();
}

absl::Status ExpireMatch(const Workbench& bench, const internal::Record::Expire& expire) {
  internal::StoredMatch& entry = bench.match.entry();
  v1::Summary& summary = SummaryOf(bench);
  // It was chosen a moment ago, and may have been pinned or resumed since.
  if (bench.match.live() || summary.pinned() ||
      (expire.serial() != 0 && expire.serial() != entry.serial()))
    return absl::OkStatus();
  if (!entry.trimmed()) {
    internal::Record::Pin pin;
    for (const v1::TickRange& highlight : expire.highlights()) {
      *pin.mutable_ticks() = highlight;
      PinTicks(bench, pin).IgnoreError();
    }
  }
  std::vector<TickRange> pins;
  for (const v1::TickRange& clip : summary.pinned_clips()) pins.push_back(FromWire(clip));
  if (pins.empty()) return DeleteMatch(bench, /*force=*/true);

  // Even if it is too damaged to trim, so that it is not tried for ever.
  entry.set_only_pins(true);
  REEL_ASSIGN_OR_RETURN(const bool kept_any, Trimmer(bench).Trim(std::move(pins)));
  if (!kept_any) return DeleteMatch(bench, /*force=*/true);
  entry.set_trimmed(true);
  MarkWaste(bench);
  return absl::OkStatus();
}

}  // namespace reel
