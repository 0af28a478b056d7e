#include "integrations/quake3/module/stage.h"

#include <algorithm>

namespace reel::quake3 {

bool Stage::AllClientsFitInAMask() const {
  for (int client = kMaskClients; client < game_.max_clients; ++client) {
    if (game_.IsConnected(client)) return false;
  }
  return true;
}

void Stage::HideLiveEntities(uint32_t viewpoints) {
  // The engine may still have a use for a slot that the game has given up.
  for (int client = kMaskClients; client < game_.max_clients; ++client) {
    if (game_.data.player(client).client != 0) EditView(client).client = 0;
  }

  constexpr int kNeedsNoMask = send_flag::kNobody | send_flag::kBroadcast | send_flag::kOnly;
  for (int number = 0; number < game_.data.entity_count; ++number) {
    SharedEntity& entity = game_.data.entity(number);
    if (entity.is_linked == 0 || (entity.send_flags & kNeedsNoMask) != 0) continue;
    addresses_.push_back({number, entity.send_flags, entity.addressee});

    uint32_t mask = ~viewpoints;
    const auto addressee = static_cast<uint32_t>(entity.addressee);
    if ((entity.send_flags & send_flag::kMask) != 0) mask &= addressee;
    if ((entity.send_flags & send_flag::kExcept) != 0 && addressee < kMaskClients) {
      mask &= ~(1U << addressee);
    }
    entity.send_flags = (entity.send_flags & ~send_flag::kExcept) | send_flag::kMask;
    entity.addressee = static_cast<int32_t>(mask);
  }
}

SharedEntity& Stage::Borrow(int slot) {
  SharedEntity& entity = game_.data.entity(slot);
  entities_.emplace_back(slot, entity);
  entity_count_ = std::max(entity_count_, slot + 1);
  return entity;
}

// A broadcast needs no place in the world, so it need only be marked as linked.
void Stage::Add(const EntityState& state, int viewpoint) {
  SharedEntity& entity = Borrow(state.number);
  entity.state = state;
  entity.is_linked = 1;
  entity.send_flags = send_flag::kBroadcast | send_flag::kOnly;
  entity.addressee = viewpoint;
}

// A snapshot lists the areas that open doors connect to the eye, and to any portal's far side. For
// a point in the void, it lists them all. So this puts a portal to the void at the eye.
void Stage::OpenDoors(const PlayerState& view, int slot, const Vector& void_point) {
  SharedEntity& portal = Borrow(slot);
  portal = {.state = {.number = slot, .type = entity_type::kInvisible, .origin2 = void_point},
            .send_flags = send_flag::kPortal | send_flag::kOnly,
            .addressee = view.client,
            .origin = EyeOf(view)};
  engine_.Link(portal);
  linked_.push_back(slot);
}

PlayerState& Stage::EditView(int client) {
  views_.emplace_back(client, game_.data.player(client));
  return game_.data.player(client);
}

void Stage::Publish() {
  if (entity_count_ <= game_.data.entity_count) return;
  GameData with_borrowed = game_.data;
  with_borrowed.entity_count = entity_count_;
  engine_.Locate(with_borrowed);
}

void Stage::Undo() {
  if (views_.empty() && entities_.empty() && addresses_.empty()) return;
  for (const int slot : linked_) engine_.Unlink(game_.data.entity(slot));
  for (const auto& [slot, entity] : entities_) game_.data.entity(slot) = entity;
  for (const auto& [number, send_flags, addressee] : addresses_) {
    game_.data.entity(number).send_flags = send_flags;
    game_.data.entity(number).addressee = addressee;
  }
  for (auto& [client, state] : views_) {
    state.ping = game_.data.player(client).ping;  // The engine sets it between frames.
    game_.data.player(client) = state;
  }
  engine_.Locate(game_.data);

  linked_.clear();
  entities_.clear();
  addresses_.clear();
  views_.clear();
  entity_count_ = 0;
}

}  // namespace reel::quake3
