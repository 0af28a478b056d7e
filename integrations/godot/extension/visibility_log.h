// Who could see what, over the last seconds. The main thread writes it as the game runs. The
// recorder's thread reads it later, to decide what each kill cam shows.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace reel_godot {

class VisibilityLog {
 public:
  // When an entity is shown. The numbers are those of `Rule` in recording/kill_cam_filter.gd.
  enum class Rule {
    kWithParent,    // When its parent is. With no parent, always.
    kInSight,       // When the killer can see it.
    kWithAnyChild,  // When the killer can see it, or anything in it.
    kPlacesParent,  // As kWithParent. The killer's and the victim's ignore their audience.
  };

  // The players whom the game's synchronizers send an entity to. Nothing means everyone.
  using Audience = std::optional<std::vector<std::string>>;

  void Add(uint64_t entity, uint64_t parent, Rule rule, int64_t tick);
  void Remove(uint64_t entity, int64_t tick);
  void SetAudience(uint64_t entity, Audience audience, int64_t tick);
  // It holds for the entity's past too, since a node may be known as a player only once it kills.
  void SetPlayer(uint64_t entity, const std::string& player, int64_t tick);
  void NoteRay(uint64_t viewer, uint64_t target, bool is_clear, int64_t tick);
  void ForgetBefore(int64_t tick);

  bool Shows(int64_t tick, std::string_view killer, std::string_view victim, uint64_t entity) const;

 private:
  static constexpr int64_t kForever = std::numeric_limits<int64_t>::max();

  // From one clear ray to the last of those that followed it. Between a clear ray and a blocked
  // one, the target counts as hidden.
  struct Sighting {
    int64_t from;
    int64_t to;
    bool is_open;  // No ray has been blocked since.
  };

  struct Entity {
    uint64_t parent = 0;
    Rule rule = Rule::kWithParent;
    int64_t born = 0;
    int64_t ended = kForever;
    std::string player;
    int64_t player_since = kForever;  // It has cast rays since then.
    std::vector<uint64_t> children;   // Only those that are tested by rays.
    std::map<int64_t, Audience> audiences;
    std::unordered_map<uint64_t, std::vector<Sighting>> sightings;  // By viewer.
  };

  struct KillCam {
    int64_t tick;
    std::string_view killer;
    std::string_view victim;
    uint64_t viewer;
  };

  const Entity* Find(uint64_t entity) const;
  uint64_t ViewerFor(std::string_view player, int64_t tick) const;
  bool Shows(const KillCam& cam, const Entity* entity) const;
  static bool IsSubject(const KillCam& cam, const Entity* entity);
  static bool IsSentToBoth(const KillCam& cam, const Entity& entity);
  static bool IsInSight(const KillCam& cam, const Entity& entity);

  mutable std::mutex mutex_;
  std::unordered_map<uint64_t, Entity> entities_;
  std::deque<uint64_t> removed_;  // In the order that they ended.
  std::multimap<std::string, uint64_t, std::less<>> entities_by_player_;
};

}  // namespace reel_godot
