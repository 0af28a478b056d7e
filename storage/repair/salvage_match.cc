#include "storage/repair/salvage_match.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/status.h"
#include "core/model/ledger.h"
#include "core/model/wire.h"
#include "core/port/wall_clock.h"
#include "reel/limits.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

class MatchSalvage {
 public:
  MatchSalvage(DamagedDb& damaged, const std::string& id, uint64_t serial,
               const internal::StoredMatch& entry, RecordBatcher& batcher)
      : damaged_(damaged), batcher_(batcher), data_(keys::Data(serial)), entry_(entry) {
    prototype_.set_match(id);
    const int64_t second = std::max(entry.closed_second(), entry.changed_second());
    prototype_.set_received_ms(second > 0 ? 1000 * second + 999 : UnixMilliseconds());
  }

  absl::Status Run() {
    REEL_RETURN_IF_ERROR(FindWriters());
    std::vector<std::pair<Tick, WriterId>> order;
    order.reserve(writers_.size());
    for (const auto& [writer, runs] : writers_) order.emplace_back(runs.first_tick, writer);
    std::ranges::sort(order);
    for (const auto& [first_tick, writer] : order) {
      prototype_.set_writer(writer);
      SendClaim(first_tick);
      SendRuns(writers_[writer]);
    }
    REEL_RETURN_IF_ERROR(SendClips());
    SendFinalState();
    return absl::OkStatus();
  }

 private:
  using ChunkId = std::pair<TrackId, uint64_t>;  // Among one writer's chunks.

  struct WritersRuns {
    Tick first_tick = kMaxTick;
    std::map<ChunkId, std::string> keys;  // The key of each run, by its first chunk.
  };

  internal::Record& AddRecord() { return batcher_.Add(prototype_); }

  absl::Status FindWriters() {
    if (entry_.serial() != 0) writers_[entry_.writer()].first_tick = entry_.writers_first_tick();
    for (const auto& former : entry_.former_writers()) {
      writers_[former.writer()].first_tick = former.first_tick();
    }
    for (const std::string& prefix : {keys::Baselines(data_), keys::Windows(data_)}) {
      const auto add_run = [&](std::string_view key, std::string_view value) {
        v1::Run run;
        if (!ParseQuietly(value, run)) return true;
        WritersRuns& runs = writers_[run.writer()];
        runs.first_tick = std::min(runs.first_tick, run.window());
        runs.keys[{run.track(), run.first_number()}] = prefix + std::string(key);
        return true;
      };
      REEL_RETURN_IF_ERROR(damaged_.Scan(prefix, "", add_run));
    }
    return absl::OkStatus();
  }

  void SendClaim(Tick first_tick) {
    const v1::Summary& summary = entry_.ledger().summary();
    internal::Record& record = AddRecord();
    if (summary.has_link()) *record.mutable_claim_link()->mutable_link() = summary.link();
    internal::Record::Claim& claim = summary.has_link()
                                         ? *record.mutable_claim_link()->mutable_claim()
                                         : *record.mutable_claim();
    claim.set_played_ms(summary.played_ms());
    *claim.mutable_private_tags() = summary.private_tags();
    claim.set_packed_header(damaged_.Get(keys::Header(data_)));
    claim.set_first_tick(first_tick);
    claim.set_cuts_kill_cams(entry_.cuts_kill_cams());
  }

  // Leaves out the windows whose baseline has lost any of its parts.
  void SendRuns(const WritersRuns& runs) {
    std::map<ChunkId, uint32_t> parts_found;  // By the baseline's first chunk.
    std::set<ChunkId> whole_baselines;
    for (const auto& [id, key] : runs.keys) {
      v1::Run run;
      if (!ParseQuietly(damaged_.Get(key), run)) continue;
      if (run.is_baseline()) {
        const ChunkId baseline(run.track(), run.first_number() - run.parts_before());
        const bool has_earlier_parts = parts_found[baseline] == run.parts_before();
        ++parts_found[baseline];
        if (has_earlier_parts && run.parts_after() == 0) whole_baselines.insert(baseline);
      }
      if (!run.has_baseline() || whole_baselines.contains({run.track(), run.baseline()})) {
        *AddRecord().mutable_chunks() = std::move(run);
      }
    }
  }

  absl::Status SendClips() {
    absl::Status status;
    const auto send = [&](std::string_view /*name*/, std::string_view value) {
      internal::StoredClip clip;
      if (ParseQuietly(value, clip)) status = SendClip(clip);
      return status.ok();
    };
    REEL_RETURN_IF_ERROR(damaged_.Scan(keys::Clips(data_), "", send));
    return status;
  }

  absl::Status SendClip(const internal::StoredClip& clip) {
    internal::Record record = prototype_;
    record.set_writer(clip.writer());
    absl::Status status;
    if (clip.has_own()) {
      record.mutable_clip_chunks()->set_clip(clip.own());
      const auto send_run = [&](std::string_view /*key*/, std::string_view run) {
        ParseQuietly(run, *batcher_.Add(record).mutable_clip_chunks()->mutable_chunks());
        return true;
      };
      status = damaged_.Scan(keys::ClipData(data_, clip.writer(), clip.own()), "", send_run);
      record.mutable_share()->set_own(clip.own());
    }
    *record.mutable_share()->mutable_clip() = clip.clip();
    batcher_.Add(record);
    return status;
  }

  // Sends what only the entry knows: whether the match ended, its pins and its later tags, and
  // whether it is public.
  void SendFinalState() {
    const v1::Summary& summary = entry_.ledger().summary();
    if (summary.state() == v1::Summary::STATE_COMPLETE) {
      v1::Record::End& end = *AddRecord().mutable_end();
      const std::optional<Tick> last_tick = LastTick(FromWire({}, summary));
      if (last_tick) end.set_last_tick(*last_tick);
      *end.mutable_tags() = summary.tags();
    }
    for (const v1::TickRange& clip : summary.pinned_clips()) {
      *AddRecord().mutable_pin()->mutable_ticks() = clip;
    }
    if (entry_.trimmed() && entry_.only_pins()) AddRecord().mutable_expire();
    if (summary.pinned()) AddRecord().mutable_pin();
    if (summary.state() != v1::Summary::STATE_COMPLETE && !summary.tags().empty()) {
      v1::TagRequest& tag = *AddRecord().mutable_tag();
      *tag.mutable_set() = summary.tags();
      tag.set_is_public(true);
    }
    if (summary.is_public()) AddRecord().mutable_publish()->set_is_public(true);
  }

  DamagedDb& damaged_;
  RecordBatcher& batcher_;
  const std::string data_;
  const internal::StoredMatch& entry_;
  internal::Record prototype_;  // The fields that all the records share.
  std::map<WriterId, WritersRuns> writers_;
};

}  // namespace

absl::Status SalvageMatch(DamagedDb& damaged, const std::string& id, uint64_t serial,
                          const internal::StoredMatch& entry, RecordBatcher& batcher) {
  return MatchSalvage(damaged, id, serial, entry, batcher).Run();
}

}  // namespace reel
