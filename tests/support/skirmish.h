// A match with something to hide, at 20 ticks a second. Ann, of red, kills Bo, of blue.
#pragma once

#include <string>
#include <vector>

#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace reel::test {

struct Skirmish {
  static constexpr EntityId kAlly = 3;        // Of Bo, and far away.
  static constexpr EntityId kLurker = 4;      // Of Ann's team, and right beside Bo.
  static constexpr EntityId kLurkersKit = 5;  // The same player's, with no position.
  static constexpr EntityId kScore = 6;       // It has no position, and no player.
  static constexpr EntityId kRocket = 7;      // Near Bo.
  static constexpr EntityId kCrate = 8;       // Far from everyone.
  static constexpr Tick kDeath = 700;         // After the match has had a baseline.

  MatchHeader Header() const { return {.id = "duel", .tick_rate = 20, .schema = schema}; }

  // Commits these ticks.
  void Play(Recorder& recorder, TickRange ticks) const {
    for (Tick tick = ticks.from; tick <= ticks.to; ++tick) {
      const auto place = [&](EntityId id, const std::string& who, const char* side, int64_t at) {
        recorder.Set(id, player, who);
        recorder.Set(id, team, one_team ? "0" : side);
        recorder.Set(id, x, at);
      };
      const std::string lurker = "lurker-" + std::to_string(secret);
      place(Duel::kAnn, "ann", "red", 100 + tick % 3);
      place(Duel::kBo, "bo", "blue", tick % 5);
      place(kAlly, "ally", "blue", 500 + tick % 7);
      place(kLurker, lurker, "red", tick * secret % 11);
      recorder.Set(kLurkersKit, player, lurker);
      recorder.Set(kLurkersKit, points, tick * secret);
      recorder.Set(kScore, points, tick / 100);
      recorder.Set(kRocket, x, 10);
      recorder.Set(kCrate, x, 300 + secret);

      if (tick == kDeath - 30 - secret) recorder.Emit({.type = "reload", .actor = lurker});
      if (tick == kDeath - 20) recorder.Emit({.type = "airdrop", .data = {{"x", secret}}});
      if (tick == kDeath - 10) recorder.Emit({.type = "heal", .actor = lurker, .target = "ann"});
      if (tick == kDeath - 5) recorder.Emit({.type = "jump", .actor = "bo"});
      if (tick == kDeath) recorder.Emit(Duel::Kill(kDeath));
      Must(recorder.Commit(tick));
    }
  }

  int64_t secret = 1;  // It shapes all that Bo must not learn.
  bool one_team = false;

  Schema schema;
  Field<std::string> player = schema.Add<std::string>("player", "id", {.role = Role::kPlayer});
  Field<std::string> team = schema.Add<std::string>("side", "team", {.role = Role::kTeam});
  Field<int64_t> x = schema.Add<int64_t>("body", "x", {.role = Role::kPositionX});
  Field<int64_t> points = schema.Add<int64_t>("score", "points");
};

inline std::vector<EntityId> IdsIn(const Frame& frame) {
  std::vector<EntityId> ids;
  for (const auto& [id, entity] : frame.entities()) ids.push_back(id);
  return ids;
}

}  // namespace reel::test
