#include "storage/match/trim_to_pins.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/status.h"
#include "core/model/gaps.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/pins.h"

namespace reel {
namespace {

bool IsWithinAnyRange(TickRange ticks, const std::vector<TickRange>& ranges) {
  return std::ranges::any_of(ranges, [&](TickRange range) { return IsRangeWithin(ticks, range); });
}

class MatchTrimmer {
 public:
  // `pins` must be in order of their first tick.
  MatchTrimmer(const ApplyContext& context, std::vector<TickRange> pins)
      : context_(context), data_(context.data_prefix()), pins_(std::move(pins)) {}

  absl::StatusOr<bool> Trim() {
    v1::Summary& summary = context_.mutable_summary();
    REEL_ASSIGN_OR_RETURN(kept_ticks_, TrimWindows(kMainTrack, pins_));
    if (kept_ticks_.empty()) return false;
    for (const v1::Track& track : summary.tracks()) {
      if (track.id() == kMainTrack) continue;
      REEL_RETURN_IF_ERROR(TrimWindows(track.id(), kept_ticks_).status());
    }
    REEL_RETURN_IF_ERROR(TrimBaselines());
    REEL_RETURN_IF_ERROR(TrimOtherKeys());

    for (const auto& [begin, end] : ranges_to_delete_) context_.batch.DeleteRange(begin, end);
    TrimToRanges(summary, kept_ticks_);
    summary.set_bytes(payload_bytes_);
    summary.set_windows(windows_);
    context_.entry().set_stored_bytes(stored_bytes_);
    return true;
  }

 private:
  // Keeps the track's windows that cover `ranges`, which are in order, and lists the rest for
  // deletion. Returns the ticks that the kept windows hold.
  absl::StatusOr<std::vector<TickRange>> TrimWindows(TrackId track,
                                                     const std::vector<TickRange>& ranges) {
    const std::string prefix = keys::Windows(data_, track);
    std::vector<TickRange> kept;
    Tick undecided = 0;  // Each window that starts before this tick has been kept or listed.
    for (const TickRange range : ranges) {
      REEL_ASSIGN_OR_RETURN(
          const std::optional<Tick> covering,
          NearestWindow(context_.database, data_, track, range.from, Direction::kBackward));
      const Tick first = std::max(undecided, covering.value_or(range.from));
      ranges_to_delete_.emplace_back(keys::Join(prefix, undecided), keys::Join(prefix, first));
      bool extends_last = !kept.empty() && first == undecided;
      undecided = kMaxTick + 1;

      const auto keep = [&](std::string_view key, const v1::Run& run) {
        if (run.window() > range.to) {
          undecided = run.window();
          return false;
        }
        if (!extends_last) kept.push_back({run.window(), run.window()});
        extends_last = true;
        kept.back().to = LastTickOf(run);
        if (run.has_baseline()) {
          needed_baselines_.insert(keys::Join("", track, run.writer(), run.baseline()));
        }
        if (CountsAsWindow(run)) ++windows_;
        CountRun(key, run);
        return true;
      };
      REEL_RETURN_IF_ERROR(
          ScanMessages<v1::Run>(context_.database, prefix, keys::Join("", first), keep));
    }
    ranges_to_delete_.emplace_back(keys::Join(prefix, undecided), keys::PrefixEnd(prefix));
    return kept;
  }

  absl::Status TrimBaselines() {
    const std::string prefix = keys::Baselines(data_);
    const auto trim = [&](std::string_view key, const v1::Run& run) {
      const uint64_t first_part = run.first_number() - run.parts_before();
      if (needed_baselines_.contains(keys::Join("", run.track(), run.writer(), first_part))) {
        CountRun(key, run);
      } else {
        Delete(prefix, key);
      }
      return true;
    };
    return ScanMessages<v1::Run>(context_.database, prefix, "", trim);
  }

  // Trims the keys that follow the runs. The header, the roster and the segments stay, since they
  // say who may see what and where clips end.
  absl::Status TrimOtherKeys() {
    const auto trim = [&](std::string_view key, std::string_view value) {
      const bool keep = DecideKey(key, value);
      if (keep) {
        stored_bytes_ += key.size() + value.size();
      } else {
        Delete(data_, key);
      }
      return true;
    };
    return context_.database.Scan(data_, keys::Events(""), Direction::kForward, trim);
  }

  // Returns whether to keep the key. Keys must come in order, so that a filtered clip is decided
  // before its chunks are.
  bool DecideKey(std::string_view key, std::string_view value) {
    if (key.starts_with(keys::Events("")) || key.starts_with(keys::Topics(""))) {
      v1::Event event;
      if (!ParseQuietly(value, event)) return true;
      return event.type() == kSegment ||
             IsWithinAnyRange({event.tick(), event.tick()}, kept_ticks_);
    }
    if (key.starts_with(keys::Clips(""))) {
      internal::StoredClip clip;
      if (!ParseQuietly(value, clip)) return true;
      if (!IsWithinAnyRange(FromWire(clip.clip().ticks()), pins_)) return false;
      if (clip.has_own()) kept_clip_data_.insert(keys::ClipData("", clip.writer(), clip.own()));
      return true;
    }
    if (key.starts_with(keys::ClipData(""))) {
      return kept_clip_data_.contains(key.substr(0, keys::ClipData("", 0, 0).size()));
    }
    return true;
  }

  void CountRun(std::string_view key, const v1::Run& run) {
    payload_bytes_ += run.payloads().size() + run.archived().payload_bytes();
    stored_bytes_ += key.size() + run.ByteSizeLong() + run.archived().payload_bytes();
  }

  void Delete(std::string prefix, std::string_view key) {
    context_.batch.Delete(prefix.append(key));
  }

  const ApplyContext& context_;
  const std::string data_;
  const std::vector<TickRange> pins_;
  std::vector<TickRange> kept_ticks_;
  std::set<std::string> needed_baselines_;
  std::set<std::string, std::less<>> kept_clip_data_;  // The prefixes of filtered clips' chunks.
  std::vector<std::pair<std::string, std::string>> ranges_to_delete_;
  // The totals of what is kept.
  uint64_t payload_bytes_ = 0;
  uint64_t stored_bytes_ = 0;
  uint64_t windows_ = 0;
};

}  // namespace

absl::StatusOr<bool> TrimToPins(const ApplyContext& context, std::vector<TickRange> pins) {
  std::ranges::sort(pins, {}, &TickRange::from);
  return MatchTrimmer(context, std::move(pins)).Trim();
}

}  // namespace reel
