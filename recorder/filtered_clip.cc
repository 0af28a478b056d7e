#include "recorder/filtered_clip.h"

#include <set>
#include <string>
#include <utility>

#include "core/codec/clip_reader.h"
#include "core/codec/label.h"
#include "core/codec/merger.h"
#include "core/match/status.h"
#include "recorder/match_writer.h"
#include "reel/limits.h"

namespace reel {
namespace {

// Turns each frame into the changes to the part of it that is kept.
class Sieve {
 public:
  Sieve(const Schema& schema, const EntityFilter& keeps)
      : keeps_(keeps), player_fields_(schema.FieldsWith(Role::kPlayer)) {}

  void Sift(const Frame& frame, Delta& delta) {
    const Frame::Entities before = std::exchange(kept_, {});
    for (const auto& [id, entity] : frame.entities()) {
      if (!keeps_(frame, id)) continue;
      kept_.emplace(id, entity);
      const auto last = before.find(id);
      // A frame copies an entity before it changes one that is shared.
      if (last != before.end() && last->second == entity) continue;
      last == before.end() || entity->born == frame.tick() ? delta.Spawn(id) : delta.Restate(id);
      for (const Component& component : entity->components)
        Describe(frame.schema(), id, component, delta);
    }
    for (const auto& [id, entity] : before) {
      if (!kept_.contains(id)) delta.Remove(id);
    }
    if (!frame.events().empty()) SiftEvents(frame, before, delta);
  }

 private:
  // Those of the tick before count too, since many games remove a player on the tick of the kill.
  void SiftEvents(const Frame& frame, const Frame::Entities& before, Delta& delta) const {
    std::set<std::string> players = {""};
    for (const Frame::Entities* entities : {&before, &kept_}) {
      for (std::string player; const auto& [id, entity] : *entities) {
        if (ReadLabel(frame.schema(), *entity, player_fields_, player)) players.insert(player);
      }
    }
    for (const Event& event : frame.events()) {
      const bool names_someone = !event.actor.empty() || !event.target.empty();
      if (names_someone && players.contains(event.actor) && players.contains(event.target))
        delta.Emit(event);
    }
  }

  const EntityFilter& keeps_;
  const std::vector<FieldId> player_fields_;
  Frame::Entities kept_;
};

}  // namespace

absl::StatusOr<std::vector<Chunk>> EncodeFiltered(std::unique_ptr<ChunkStream> stream,
                                                  const EntityFilter& keeps) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                        ClipReader::Open(std::move(stream)));
  const MatchHeader& header = reader->header();
  std::vector<Chunk> chunks;
  MatchWriter writer(
      header, /*writer=*/0, kLongestWindowSeconds,
      [&](const Track& /*main*/, Chunk chunk) { chunks.push_back(std::move(chunk)); });
  Merger merger(header.schema);
  Sieve sieve(header.schema, keeps);
  for (Step step;;) {
    REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
    if (!more) break;
    REEL_RETURN_IF_ERROR(merger.Apply(step));
    Step sifted{.tick = step.tick, .after_gap = step.after_gap};
    sieve.Sift(merger.frame(), sifted.on(kMainTrack));
    REEL_RETURN_IF_ERROR(writer.Write(sifted));
  }
  REEL_RETURN_IF_ERROR(writer.CloseChunks());
  return chunks;
}

}  // namespace reel
