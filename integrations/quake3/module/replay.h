// Plays a download in step with the live game, as snapshots that a live client can be sent.
//
// The past has to fit in beside the present. So its times are moved up to the server's clock, and
// its entities and players are given spare numbers. A player's spare number is their stand-in. The
// stand-in of the player whose view it is, the viewpoint, also tells the engine whom it is for.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "integrations/quake3/module/download.h"
#include "integrations/quake3/module/spare_slots.h"

namespace reel::quake3 {

class Replay {
 public:
  enum class State { kWaiting, kPlaying, kOver };

  // It starts at `start_time` or soon after, or else never.
  Replay(std::shared_ptr<Download> download, SpareSlots& slots, int32_t start_time,
         std::string caption)
      : download_(std::move(download)),
        slots_(slots),
        start_time_(start_time),
        caption_(std::move(caption)) {}
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay();

  void Advance(int32_t now);

  State state() const { return state_; }
  const std::string& caption() const { return caption_; }
  std::optional<std::string> TakeError() { return download_->TakeError(); }

  // These are for while it is playing. The view's `client` is the viewpoint.
  const PlayerState& view() const { return view_; }
  const std::vector<EntityState>& entities() const { return entities_; }
  const std::map<int, std::string>& stand_in_info() const { return stand_in_info_; }
  int portal_slot() const { return *portal_slot_; }  // For Stage::OpenDoors.

 private:
  bool HoldOwnSlots();
  void LendSlots();
  void Translate();
  int SlotOf(int number) const;

  const std::shared_ptr<Download> download_;
  SpareSlots& slots_;
  const int32_t start_time_;
  const std::string caption_;
  State state_ = State::kWaiting;
  int32_t delay_ = 0;  // From the recorded time to the live one.
  Snapshot recorded_;
  std::optional<int32_t> first_damage_event_;

  std::optional<int> viewpoint_, portal_slot_;
  std::map<int, int> slot_by_number_;
  PlayerState view_{};
  std::vector<EntityState> entities_;
  std::map<int, std::string> stand_in_info_;
};

}  // namespace reel::quake3
