#include "integrations/quake3/module/events.h"

#include <utility>

namespace reel::quake3 {
namespace {

constexpr double kCaptureWeight = 3;  // A kill's is 1.

// As the server's log has them, in lower case and without "MOD_".
constexpr std::array kMeansOfDeath = {
    "unknown",  "shotgun",        "gauntlet", "machinegun",    "grenade",      "grenade_splash",
    "rocket",   "rocket_splash",  "plasma",   "plasma_splash", "railgun",      "lightning",
    "bfg",      "bfg_splash",     "water",    "slime",         "lava",         "crush",
    "telefrag", "falling",        "suicide",  "target_laser",  "trigger_hurt", "nail",
    "chaingun", "proximity_mine", "kamikaze", "juiced",        "grapple"};

const char* MeansOfDeath(size_t number) {
  return kMeansOfDeath[number < kMeansOfDeath.size() ? number : 0];
}

bool IsClient(int number) { return number >= 0 && number < kMaxClients; }

const char* CarriedFlag(const PlayerState& state) {
  constexpr std::array kFlags = {"red", "blue", "neutral"};
  for (size_t i = 0; i < kFlags.size(); ++i) {
    if (state.powerups[kRedFlagPowerup + i] != 0) return kFlags[i];
  }
  return nullptr;
}

}  // namespace

void EventWatcher::ReadObituaries() {
  for (const EntityState* obituary : obituaries_) {
    const int victim = obituary->other_entity;
    const int killer = obituary->other_entity2;
    if (!IsClient(victim)) continue;
    GameEvent kill{.type = "kill",
                   .actor = IsClient(killer) ? ids_.Of(killer) : "",
                   .target = ids_.Of(victim),
                   .key = "weapon",
                   .value = MeansOfDeath(obituary->event_parameter)};
    const bool is_team_kill = obituary->generic != 0;
    if (is_team_kill || !game_.IsScoring()) kill.weight = 0;
    if (IsClient(killer) && killer != victim) kill.victim = victim;
    events_.push_back(std::move(kill));
  }
  obituaries_.clear();
}

// The game types that have rounds log lines such as "LMS: 2 -1 0: Round 2 has started!". A player's
// words never start a line.
void EventWatcher::OnLogLine(std::string_view line) {
  constexpr std::string_view kEnding = " has started!\n";
  if (!line.ends_with(kEnding)) return;
  const std::string_view game_type = line.substr(0, line.find(':'));
  if (game_type != "ELIMINATION" && game_type != "CTF_ELIMINATION" && game_type != "LMS") return;
  line.remove_suffix(kEnding.size());
  StartSegment("round " + std::string(line.substr(line.rfind(' ') + 1)));
}

void EventWatcher::StartSegment(std::string name) {
  ReadObituaries();
  events_.push_back({.type = "segment", .key = "name", .value = std::move(name)});
}

std::vector<GameEvent> EventWatcher::Take() {
  ReadObituaries();
  FindCaptures();
  return std::exchange(events_, {});
}

void EventWatcher::Discard() {
  obituaries_.clear();
  carriers_ = {};
  events_.clear();
}

void EventWatcher::FindCaptures() {
  for (int client = 0; client < game_.max_clients; ++client) {
    const Carrier before = std::exchange(carriers_[client], {});
    const PlayerState* state = game_.StateOf(client);
    if (state == nullptr || IsFollowing(*state)) continue;
    carriers_[client] = {CarriedFlag(*state), state->persistent[persistent::kCaptures]};
    if (before.flag != nullptr && carriers_[client].captures > before.captures) {
      events_.push_back({.type = "capture",
                         .actor = ids_.Of(client),
                         .key = "flag",
                         .value = before.flag,
                         .weight = game_.IsInWarmup() ? 0 : kCaptureWeight});
    }
  }
}

}  // namespace reel::quake3
