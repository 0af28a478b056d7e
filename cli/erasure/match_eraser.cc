#include "cli/erasure/match_eraser.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/clip_reader.h"
#include "core/model/audience.h"
#include "core/port/random.h"
#include "recorder/match_writer.h"
#include "reel/limits.h"
#include "reel/recorder.h"

namespace reel {
namespace {

// An alias may be longer than what it replaces.
std::string CutToFit(std::string text, size_t max_bytes) {
  text.resize(std::min(text.size(), max_bytes));
  while (!IsUtf8(text)) text.pop_back();
  return text;
}

absl::StatusOr<PlayerMask> MaskFor(Service& service, const MatchInfo& match,
                                   const PlayerToErase& player) {
  REEL_ASSIGN_OR_RETURN(std::set<std::string> others, IndexedPlayers(service, match));
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, service.Roster({match.header.id}));
  std::set<std::string> names = player.names;
  for (const RosterEntry& entry : roster) {
    (entry.player == player.id ? names : others).insert(entry.name);
    // In some games, a player who plays alone is a team, under their own name.
    if (entry.player != player.id || entry.team != entry.name) others.insert(entry.team);
  }
  others.insert({match.header.game, match.header.map});
  others.insert(match.maps.begin(), match.maps.end());
  others.erase(player.id);
  return PlayerMask::Make(player.id, names, others);
}

class MatchEraser {
 public:
  // With no sink, it only looks.
  MatchEraser(Service& service, const MatchInfo& match, const PlayerToErase& player,
              PlayerMask mask, ChunkSink* sink, WriterId writer)
      : service_(service),
        match_(match),
        player_(player),
        mask_(std::move(mask)),
        sink_(sink),
        writer_(writer) {}

  absl::StatusOr<ErasureFindings> Run() {
    MatchHeader header = match_.header;
    header.tags = ErasedTags(header.tags);
    header.private_tags = ErasedTags(header.private_tags);
    if (sink_ != nullptr) sink_->Claim(header, writer_, /*first_tick=*/0);

    REEL_ASSIGN_OR_RETURN(const std::vector<Track> tracks, KeptTracks());
    if (match_.ticks) {
      const auto write = [&](const Track& /*track*/, Chunk chunk) {
        sink_->Write(std::move(chunk));
      };
      REEL_RETURN_IF_ERROR(Recode(service_.Read({header.id}), tracks, write));
    }
    REEL_ASSIGN_OR_RETURN(const std::vector<SharedClip> clips, service_.Clips(header.id));
    for (const SharedClip& clip : clips) REEL_RETURN_IF_ERROR(CopyClip(clip));

    if (sink_ == nullptr) return findings_;
    sink_->End(std::nullopt, {});
    REEL_RETURN_IF_ERROR(sink_->status());
    return findings_;
  }

 private:
  std::string ErasedLabel(const std::string& label) {
    return CutToFit(mask_.Text(label), kMaxNameBytes);
  }

  Tags ErasedTags(const Tags& tags) {
    Tags erased;
    for (const auto& [key, value] : tags) {
      // A key is the game's own word, unless it has the player's id or a name as just a part of it.
      const bool is_own_word = key != mask_.id() && player_.names.contains(key);
      const std::string erased_key = is_own_word ? key : ErasedLabel(key);
      erased[erased_key] = CutToFit(mask_.Text(value), kMaxTagBytes - erased_key.size());
    }
    if (erased != tags) findings_.changed.insert("tags");
    return erased;
  }

  // They keep their ids, which decide the order in which they are merged.
  absl::StatusOr<std::vector<Track>> KeptTracks() {
    std::vector<Track> kept;
    for (const Track& track : match_.tracks) {
      if (track.kind == TrackKind::kOther) {
        return Unimplemented("track {} is of a kind that this Reel does not know; upgrade Reel",
                             Quoted(track.name));
      }
      if (track.id == kMainTrack) continue;
      if (track.audience == PlayerAudience(player_.id)) {
        findings_.changed.insert("the player's own tracks");
        continue;
      }
      kept.push_back(
          {track.id, ErasedLabel(track.name), track.kind, mask_.Audience(track.audience)});
      if (kept.back() != track) findings_.changed.insert("tracks");
    }
    std::ranges::sort(kept, {}, &Track::id);
    return kept;
  }

  absl::Status CopyClip(const SharedClip& clip) {
    SharedClip erased = clip;
    erased.name = ErasedLabel(clip.name);
    erased.title = ErasedLabel(clip.title);
    erased.subject = mask_.Id(clip.subject);
    for (std::string& viewer : erased.viewers) viewer = mask_.Audience(viewer);
    if (erased != clip) findings_.changed.insert("shared clips");

    std::vector<Chunk> own;
    if (clip.filtered) {
      const auto keep = [&](const Track& /*main*/, Chunk chunk) {
        own.push_back(std::move(chunk));
      };
      REEL_RETURN_IF_ERROR(
          Recode(service_.ReadClip({match_.header.id, clip.name}), /*tracks=*/{}, keep));
    }
    // With no chunks of its own, a filtered clip would show all that its filter left out.
    if (sink_ != nullptr && clip.filtered == !own.empty()) sink_->Share(erased, own);
    return absl::OkStatus();
  }

  // Encodes the stream's main track and these others, without the player.
  absl::Status Recode(std::unique_ptr<ChunkStream> stream, const std::vector<Track>& tracks,
                      ChunkOutput output) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                          ClipReader::Open(std::move(stream)));
    const MatchHeader& header = match_.header;
    absl::Status left_out;
    MatchWriter writer(
        {.header = header,
         .writer = writer_,
         .window_ticks = std::max<Tick>(1, header.TicksIn(RecorderOptions().window_seconds)),
         .output = std::move(output),
         .absences = RosterTracker::Absences::kNoted,
         .left_out = [&](const absl::Status& what) { left_out.Update(what); }});
    for (const Track& track : tracks) writer.AddTrack(track);

    StepEraser eraser(header.schema, mask_, player_.fields, findings_);
    for (Step step;;) {
      REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
      if (!reader->damage().empty()) return DataLoss("it is damaged: {}", reader->damage().front());
      if (!more) break;
      REEL_RETURN_IF_ERROR(eraser.Erase(step));
      if (sink_ == nullptr) continue;
      Step kept{.tick = step.tick, .after_gap = step.after_gap};
      kept.tracks.push_back(std::move(step.on(kMainTrack)));
      for (const Track& track : tracks) kept.tracks.push_back(std::move(step.on(track.id)));
      step = {};
      REEL_RETURN_IF_ERROR(writer.Write(kept));
      REEL_RETURN_IF_ERROR(sink_->status());
    }
    REEL_RETURN_IF_ERROR(writer.CloseChunks());
    return writer.dropped_windows() > 0 ? left_out : absl::OkStatus();
  }

  Service& service_;
  const MatchInfo& match_;
  const PlayerToErase& player_;
  PlayerMask mask_;
  ChunkSink* const sink_;
  const WriterId writer_;
  ErasureFindings findings_;
};

absl::StatusOr<ErasureFindings> RunEraser(Service& service, const std::string& id,
                                          const PlayerToErase& player, ChunkSink* sink,
                                          WriterId writer) {
  REEL_ASSIGN_OR_RETURN(const MatchInfo match, service.Info(id));
  REEL_ASSIGN_OR_RETURN(PlayerMask mask, MaskFor(service, match, player));
  return MatchEraser(service, match, player, std::move(mask), sink, writer).Run();
}

}  // namespace

absl::StatusOr<std::set<std::string>> IndexedPlayers(Service& service, const MatchInfo& match) {
  const std::string& id = match.header.id;
  std::set<std::string> players;
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, service.Roster({id}));
  for (const RosterEntry& entry : roster) players.insert(entry.player);
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, service.Events({id}));
  for (const Event& event : events) players.insert({event.actor, event.target});
  for (const Track& track : match.tracks) players.emplace(PlayerOf(track.audience));
  REEL_ASSIGN_OR_RETURN(const std::vector<SharedClip> clips, service.Clips(id));
  for (const SharedClip& clip : clips) {
    players.insert(clip.subject);
    for (const std::string& viewer : clip.viewers) players.emplace(PlayerOf(viewer));
  }
  players.erase("");
  return players;
}

absl::StatusOr<ErasureFindings> InspectMatch(Service& service, const std::string& match,
                                             const PlayerToErase& player) {
  return RunEraser(service, match, player, /*sink=*/nullptr, /*writer=*/0);
}

absl::Status EraseFromMatch(Service& service, const std::string& match,
                            const PlayerToErase& player) {
  constexpr int kAttempts = 3;
  absl::Status status = absl::AbortedError("");
  // The service aborts it if the match is changed meanwhile, as by a new tag.
  for (int attempt = 0; attempt < kAttempts && absl::IsAborted(status); ++attempt) {
    const WriterId writer = RandomBits() | 1;
    // The draft is begun before anything is read, so that no change can slip in between.
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ChunkSink> sink, service.Replace(match, writer));
    status = RunEraser(service, match, player, sink.get(), writer).status();
  }
  return status;
}

}  // namespace reel
