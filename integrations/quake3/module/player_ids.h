// Gives each player an id that says nothing about who or where they are.
//
// A person's id is a keyed hash of their client's GUID, so it is the same whenever they come to
// this server. The key never leaves the server. A bot's id is random, as is that of a client with
// no GUID.
#pragma once

#include <array>
#include <string>

#include "integrations/quake3/module/live_game.h"

namespace reel::quake3 {

std::string RandomHex(size_t byte_count);

class PlayerIds {
 public:
  PlayerIds(const Engine& engine, const LiveGame& game) : engine_(engine), game_(game) {}

  // The slot has a new owner.
  void Admit(int client, bool is_bot) { slots_[client] = {.is_bot = is_bot}; }

  // The id of the slot's owner, or of its last one.
  const std::string& Of(int client);
  bool IsBot(int client) const { return slots_[client].is_bot; }

 private:
  struct Slot {
    std::string id;  // It is made when it is first wanted.
    bool is_bot = false;
  };

  std::string MakeId(int client);
  bool IsInUse(const std::string& id) const;
  const std::string& Key();

  const Engine& engine_;
  const LiveGame& game_;
  std::array<Slot, kMaxClients> slots_;
  std::string key_;
};

}  // namespace reel::quake3
