#include "recorder/kill_cam_cutter.h"

#include <algorithm>
#include <list>
#include <set>
#include <utility>

#include "core/base/status.h"
#include "core/codec/clip_reader.h"
#include "core/codec/merger.h"
#include "core/model/audience.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr std::chrono::milliseconds kCutTimeSlice(2);

}  // namespace

class KillCamCutter::Cut {
 public:
  Cut(const MatchHeader& header, Tick death_tick, TickRange range,
      std::shared_ptr<SchemaRegistry> registry)
      : death(death_tick),
        ticks(range),
        queue(std::make_shared<ChunkQueue>(Clip{.header = header, .ticks = {0, kMaxTick}})),
        registry_(std::move(registry)),
        merger_(header.schema) {}

  void AddPrivateTrack(TrackId track) {
    tracks.insert(track);
    private_tracks_.try_emplace(track, CutTick::PrivateTrack{Frame(merger_.frame().schema())});
  }

  // Works until the time is up, the chunks run out, or the last tick is written.
  absl::Status Work(std::chrono::steady_clock::time_point until) {
    if (reader_ == nullptr) {
      REEL_ASSIGN_OR_RETURN(reader_, ClipReader::Open(queue, registry_));
    }
    do {
      REEL_ASSIGN_OR_RETURN(has_work, reader_->Next(step_));
      if (!has_work) break;
      if (SkipsFirstTick()) {
        Step opening{.tick = ticks.from};
        REEL_RETURN_IF_ERROR(Write(opening));
      }
      if (step_.tick <= ticks.to) REEL_RETURN_IF_ERROR(Write(step_));
      done = step_.tick >= ticks.to;
    } while (!done && std::chrono::steady_clock::now() < until);
    return absl::OkStatus();
  }

  absl::Status Flush(bool last) {
    absl::Status status;
    for (KillCamWriter& writer : writers) status.Update(writer.Flush(last));
    return status;
  }

  const Tick death;
  TickRange ticks;
  const std::shared_ptr<ChunkQueue> queue;
  std::set<TrackId> tracks;  // The tracks whose chunks go in the queue.
  std::list<KillCamWriter> writers;
  bool has_work = true;
  bool has_all_chunks = false;  // The match has gone past its last tick, so the queue gets no more.
  bool done = false;

 private:
  // Whether the game skipped the kill cam's first tick. The kill cam then opens with the world as
  // it was on the last tick before.
  bool SkipsFirstTick() const {
    const Tick last = merger_.frame().tick();
    return last >= 0 && last < ticks.from && step_.tick > ticks.from && !step_.after_gap;
  }

  absl::Status Write(Step& step) {
    for (auto& [id, track] : private_tracks_) {
      track.changes.Clear();
      std::swap(track.changes, step.on(id));
      REEL_RETURN_IF_ERROR(track.frame.Apply(step.tick, track.changes));
    }
    REEL_RETURN_IF_ERROR(merger_.Apply(step));
    if (step.tick < ticks.from) return absl::OkStatus();
    const CutTick tick{step.tick,
                       step.after_gap,
                       merger_.frame(),
                       merger_.ChangesOf(step),
                       roles_.Read(merger_.frame()),
                       private_tracks_};
    for (KillCamWriter& writer : writers) REEL_RETURN_IF_ERROR(writer.Write(tick));
    return absl::OkStatus();
  }

  const std::shared_ptr<SchemaRegistry> registry_;
  std::unique_ptr<ClipReader> reader_;
  Step step_;
  Merger merger_;
  RoleReader roles_;
  std::map<TrackId, CutTick::PrivateTrack> private_tracks_;
};

bool KillCamCutter::IsNeeded(const MatchHeader& header, const RecorderOptions& options,
                             const ChunkSink& sink) {
  return !header.kill_cams.show_everything && !header.clips_only && !options.skip_kill_cams &&
         sink.wants_kill_cams();
}

KillCamCutter::KillCamCutter(const MatchWriter& match, const History& history,
                             const RecorderOptions& options, ChunkSink& sink, Warnings& warnings)
    : match_(match), history_(history), options_(options), sink_(sink), warnings_(warnings) {}

KillCamCutter::~KillCamCutter() = default;

void KillCamCutter::BeforeWrite(const Step& step) {
  if (!earliest_) earliest_ = step.tick;
  Deaths deaths;
  std::set<std::string_view> victims;
  for (size_t index = 0; index < step.tracks.size(); ++index) {
    for (const Event& event : step.tracks[index].events()) {
      if (event.type == kSegment) {
        StartSegment(step.tick, deaths);
        deaths.clear();
      }
      if (event.type != kKill || event.target.empty()) continue;
      CountTeamKill(event);
      if (match_.track(index).audience == kServerOnly) continue;
      const bool is_first_death = victims.insert(event.target).second;
      if (is_first_death) deaths.push_back(&event);
    }
  }
  const MatchHeader& header = match_.header();
  StartCut(step.tick, header.TicksIn(header.kill_cams.seconds_after), deaths);
}

void KillCamCutter::StartSegment(Tick tick, const Deaths& earlier_on_tick) {
  for (const auto& cut : cuts_) {
    if (cut->death < tick) cut->ticks.to = std::min(cut->ticks.to, tick - 1);
  }
  StartCut(tick, /*tail=*/0, earlier_on_tick);
  earliest_ = tick;
}

// It uses the teams of the tick before, since in some games the dead change sides as they die.
void KillCamCutter::CountTeamKill(const Event& kill) {
  const std::string& killers = match_.MembershipOf(kill.actor).team();
  const std::string& victims = match_.MembershipOf(kill.target).team();
  if (kill.actor == kill.target || killers.empty() || victims.empty()) return;
  net_cross_team_kills_ += killers != victims ? 1 : -1;
}

void KillCamCutter::StartCut(Tick tick, Tick tail, const Deaths& deaths) {
  if (deaths.empty() || !sink_.wants_kill_cams()) return;
  size_t room = kMaxKillCamsAtOnce;
  for (const auto& cut : cuts_) room -= cut->writers.size();
  if (deaths.size() > room) {
    warnings_.Add(Unavailable("tick {}: {} deaths get no kill cam, since {} are cut at once", tick,
                              deaths.size() - room, kMaxKillCamsAtOnce));
  }
  if (room == 0) return;

  const MatchHeader& header = match_.header();
  const TickRange ticks{
      std::max(*earliest_, tick - header.TicksIn(header.kill_cams.seconds_before)),
      std::min(kMaxTick, tick + tail)};
  // It goes first, since its players have nothing to watch yet.
  Cut& cut = *cuts_.emplace_front(std::make_unique<Cut>(header, tick, ticks, history_.registry()));
  cut.tracks = match_.PublicStateTracks();
  for (const Event* death : std::span(deaths).first(std::min(room, deaths.size()))) {
    std::vector<KillCamWriter::PrivateTrack> own = PrivateTracksOf(death->target);
    for (const KillCamWriter::PrivateTrack& one : own) cut.AddPrivateTrack(one.track.id);
    const KillCamVisibility visibility{.killer = death->actor,
                                       .victim = death->target,
                                       .could_see = options_.could_see,
                                       .filter = options_.kill_cam_filter,
                                       .teams_are_sides = net_cross_team_kills_ > 0};
    cut.writers.emplace_back(header, tick, ticks, visibility, std::move(own), sink_);
  }
  history_.Read(cut.tracks, ticks.from, *cut.queue);
}

// A victim may see their own tracks, and those of the team that they are on when they die, from the
// tick on which they joined it.
std::vector<KillCamWriter::PrivateTrack> KillCamCutter::PrivateTracksOf(
    const std::string& victim) const {
  const Membership& member = match_.MembershipOf(victim);
  std::vector<KillCamWriter::PrivateTrack> own;
  for (size_t index = 0; index < match_.tracks(); ++index) {
    const Track& track = match_.track(index);
    if (track.kind != TrackKind::kState) continue;
    if (track.audience == PlayerAudience(victim)) own.push_back({track, {0, kMaxTick}});
    if (track.audience == TeamAudience(member.team())) {
      own.push_back({track, {member.since(), kMaxTick}});
    }
  }
  return own;
}

void KillCamCutter::AfterWrite(const Step& step) {
  for (const auto& cut : cuts_) {
    for (KillCamWriter& writer : cut->writers) {
      writer.NoteTeam(match_.MembershipOf(writer.victim()).team(), step.tick);
    }
  }
}

void KillCamCutter::Add(const Chunk& chunk) {
  for (const auto& cut : cuts_) {
    if (!cut->tracks.contains(chunk.envelope.track)) continue;
    if (chunk.envelope.first_tick <= cut->ticks.to) cut->queue->Add(chunk);
    if (chunk.envelope.track == kMainTrack && chunk.envelope.first_tick > cut->ticks.to) {
      cut->has_all_chunks = true;
    }
    cut->has_work = true;
  }
}

bool KillCamCutter::CutSome() {
  const auto has_work = [](const std::unique_ptr<Cut>& cut) { return cut->has_work; };
  const auto next = std::ranges::find_if(cuts_, has_work);
  if (next == cuts_.end()) return false;
  std::unique_ptr<Cut> cut = std::move(*next);
  cuts_.erase(next);

  absl::Status status = cut->Work(std::chrono::steady_clock::now() + kCutTimeSlice);
  const bool out_of_chunks = cut->has_all_chunks && !cut->has_work;
  if (!status.ok() || cut->done || out_of_chunks) {
    status.Update(cut->Flush(/*last=*/true));
  } else {
    cuts_.push_back(std::move(cut));
  }
  if (!status.ok()) warnings_.Add(At("a kill cam was cut short", status));
  return std::ranges::any_of(cuts_, has_work);
}

void KillCamCutter::Flush() {
  for (const auto& cut : cuts_) cut->Flush(/*last=*/false).IgnoreError();
}

void KillCamCutter::Finish() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (CutSome()) {
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
  for (const auto& cut : cuts_) cut->Flush(/*last=*/true).IgnoreError();
  cuts_.clear();
}

}  // namespace reel
