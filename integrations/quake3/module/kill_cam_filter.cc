#include "integrations/quake3/module/kill_cam_filter.h"

#include <vector>

#include "integrations/quake3/game/schema.h"

namespace reel::quake3 {

int32_t KillCamFilter::Shows(void* context, const reel_frame* frame, const char* killer,
                             const char* victim, uint64_t entity) noexcept {
  KillCamFilter& self = *static_cast<KillCamFilter*>(context);
  const char* viewer = *killer != '\0' ? killer : victim;
  if (reel_frame_tick(frame) != self.tick_ || viewer != self.viewer_) {
    self.LookThrough(frame, viewer);
  }
  if (entity < kWorldEntity) return self.shown_[entity] ? 1 : 0;
  if (entity < kFirstTextId) return entity == self.viewers_state_ ? 1 : 0;
  return 1;
}

void KillCamFilter::LookThrough(const reel_frame* frame, const char* viewer) {
  const MatchSchema& schema = MatchSchema::Get();
  const Values values(frame);
  tick_ = reel_frame_tick(frame);
  viewer_ = viewer;
  viewers_state_ = 0;
  shown_.reset();

  std::vector<uint64_t> ids(reel_frame_entities(frame, nullptr, 0));
  reel_frame_entities(frame, ids.data(), ids.size());
  World world{.area_groups = values.Ints(kAreasId, schema.area_groups)};
  std::optional<PlayerState> view;
  for (const uint64_t id : ids) {
    if (id < kWorldEntity) {
      const std::optional<Link> link = schema.link.Read(values, id);
      if (!link) continue;
      Entity& entity = world.entities[static_cast<int>(id)];
      entity.link = *link;
      if (link->IsPortal()) entity.state = schema.entity.Read(values, id).value_or(EntityState{});
    } else if (id < kFirstTextId && values.Text(id, schema.player_id) == viewer_) {
      view = schema.state.Read(values, id);
      viewers_state_ = id;
    }
  }
  if (!view) return;
  shown_ = level_->Snapshot(world, *view);
  // A client makes its own body from its state. Reel's viewer needs the entity.
  shown_.set(viewers_state_ - kFirstPlayerId);
}

}  // namespace reel::quake3
