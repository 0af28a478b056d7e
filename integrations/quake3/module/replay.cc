#include "integrations/quake3/module/replay.h"

#include <algorithm>
#include <limits>

namespace reel::quake3 {
namespace {

constexpr int kPatienceMilliseconds = 4000;

// Each costs a viewer two commands, and the engine drops a client that has 64 waiting.
constexpr size_t kMaxStandIns = 20;

}  // namespace

Replay::~Replay() {
  download_->Cancel();
  for (const auto& [number, slot] : slot_by_number_) slots_.Release(slot);
  if (viewpoint_) slots_.Release(*viewpoint_);
  if (portal_slot_) slots_.Release(*portal_slot_);
}

void Replay::Advance(int32_t now) {
  if (state_ == State::kWaiting) {
    if (now - start_time_ > kPatienceMilliseconds) {
      state_ = State::kOver;
    } else if (now >= start_time_ && download_->IsReady() && HoldOwnSlots()) {
      state_ = State::kPlaying;
      delay_ = now - *download_->NextTime();
    }
  }
  if (state_ != State::kPlaying) return;

  if (download_->IsUsedUp() || !HoldOwnSlots()) {
    state_ = State::kOver;
    return;
  }
  std::optional<int32_t> next = download_->NextTime();
  if (!next) delay_ = now - recorded_.time;  // It stands still until the download catches up.
  for (; next && *next + delay_ <= now; next = download_->NextTime()) {
    recorded_ = download_->TakeNext();
  }
  LendSlots();
  Translate();
}

bool Replay::HoldOwnSlots() {
  if (viewpoint_ && !slots_.IsSpare(*viewpoint_)) {
    stand_in_info_.erase(*viewpoint_);
    slots_.Release(*viewpoint_);
    viewpoint_.reset();
  }
  if (portal_slot_ && !slots_.IsSpare(*portal_slot_)) {
    slots_.Release(*portal_slot_);
    portal_slot_.reset();
  }
  if (!viewpoint_) viewpoint_ = slots_.TakeViewpoint();
  if (!portal_slot_) portal_slot_ = slots_.TakeEntity();
  return viewpoint_ && portal_slot_;
}

// An entity keeps its slot while it is in sight, so that the client can follow it. A player keeps
// theirs to the end, since the client has to be told of each change.
void Replay::LendSlots() {
  EntitySet in_sight;
  for (const EntityState& entity : recorded_.entities) in_sight.set(entity.number);
  std::erase_if(slot_by_number_, [&](const auto& loan) {
    const auto [number, slot] = loan;
    if (slots_.IsSpare(slot) && (number < kMaxClients || in_sight[number])) return false;
    stand_in_info_.erase(slot);
    slots_.Release(slot);
    return true;
  });

  stand_in_info_[*viewpoint_] = recorded_.player_info[recorded_.view.client];
  for (const EntityState& entity : recorded_.entities) {
    const int number = entity.number;
    const bool is_client = number < kMaxClients;
    if (!slot_by_number_.contains(number)) {
      if (is_client && stand_in_info_.size() >= kMaxStandIns) continue;
      const std::optional<int> slot = is_client ? slots_.TakeClient() : slots_.TakeEntity();
      if (!slot) continue;
      slot_by_number_[number] = *slot;
    }
    if (is_client) stand_in_info_[slot_by_number_[number]] = recorded_.player_info[number];
  }
}

// A player who has no stand-in keeps their own number, by which the client knows their colours.
int Replay::SlotOf(int number) const {
  if (number == recorded_.view.client) return *viewpoint_;
  const auto found = slot_by_number_.find(number);
  if (found != slot_by_number_.end()) return found->second;
  return number < kMaxClients ? number : kWorldEntity;
}

void Replay::Translate() {
  const auto ground = [&](int number) { return number == kNoEntity ? number : SlotOf(number); };

  view_ = recorded_.view;
  view_.client = *viewpoint_;
  view_.move_flags |= kFollowFlag;
  view_.ground_entity = ground(view_.ground_entity);
  // A client that has just been hurt draws whoever this names, unless it names the player.
  if (!first_damage_event_) first_damage_event_ = view_.damage_event;
  int32_t& attacker = view_.persistent[persistent::kAttacker];
  attacker = view_.damage_event != first_damage_event_ ? SlotOf(attacker) : *viewpoint_;
  for (int32_t& expiry : view_.powerups) {
    const bool runs_out = expiry > 0 && expiry < std::numeric_limits<int32_t>::max() - delay_;
    if (runs_out) expiry += delay_;
  }

  entities_.clear();
  for (EntityState entity : recorded_.entities) {
    const auto loan = slot_by_number_.find(entity.number);
    if (loan == slot_by_number_.end()) continue;
    entity.number = loan->second;
    entity.position.time += delay_;
    entity.direction.time += delay_;
    entity.other_entity = SlotOf(entity.other_entity);
    entity.ground_entity = ground(entity.ground_entity);
    // These two types keep something else in that field.
    if (entity.type != entity_type::kSpeaker && entity.type != entity_type::kPortal) {
      entity.client = SlotOf(entity.client);
    }
    if (entity.type == entity_type::kBulletHitFlesh) {
      entity.event_parameter = SlotOf(entity.event_parameter);
    }
    entities_.push_back(entity);
  }
}

}  // namespace reel::quake3
