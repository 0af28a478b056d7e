// Changes the game's own arrays between frames, which is when the engine makes its snapshots from
// them. Every change is undone before the game runs again, so it never sees one.
//
// The engine decides what a client is sent by the `client` in that client's state. So a viewer is
// given a spare number there, a viewpoint, and entities are addressed to it or kept from it.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "integrations/quake3/module/live_game.h"

namespace reel::quake3 {

class Stage {
 public:
  Stage(const Engine& engine, const LiveGame& game) : engine_(engine), game_(game) {}

  // HideLiveEntities needs masks, and so this.
  bool AllClientsFitInAMask() const;
  // Keeps all but broadcasts from the viewpoints whose bits are set.
  void HideLiveEntities(uint32_t viewpoints);
  void Add(const EntityState& state, int viewpoint);
  // Has the view's client draw every area of the map, whichever doors are shut in the live game.
  void OpenDoors(const PlayerState& view, int slot, const Vector& void_point);
  // The client's state, to be changed.
  PlayerState& EditView(int client);
  void Publish();

  void Undo();

 private:
  struct Address {
    int number;
    int32_t send_flags, addressee;
  };

  SharedEntity& Borrow(int slot);

  const Engine& engine_;
  const LiveGame& game_;
  int entity_count_ = 0;  // With the borrowed ones.

  // As they were.
  std::vector<Address> addresses_;
  std::vector<std::pair<int, SharedEntity>> entities_;
  std::vector<std::pair<int, PlayerState>> views_;
  std::vector<int> linked_;
};

}  // namespace reel::quake3
