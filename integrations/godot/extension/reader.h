// ReelNativeReader: a reel_player, whose values come back as Variants. The scripts in
// addons/reel/playback build the replay's world from it.
#pragma once

#include <reel.h>

#include <map>
#include <vector>

#include "property_reader.h"
#include "script_class.h"

namespace reel_godot {

class Reader {
 public:
  static void Register();
  ~Reader();

  // `request` has "match", and "kind", which is one of these, with the keys that it takes:
  //   "kill_cam": "victim", "tick"    "range": "from", "to"    "clip": "name"    "live"
  // It returns an error, or nothing.
  std::string Open(const Dictionary& source, const Dictionary& request);

  // It returns the members of reel_view, with "error", "is_not_found", and "events" as an Array of
  // Dictionaries.
  Dictionary Advance(double seconds);
  void Wait(double seconds) { reel_wait(player_, seconds); }
  void SetPaused(bool paused) { reel_set_paused(player_, paused ? 1 : 0); }
  void SetSpeed(double speed) { reel_set_speed(player_, speed); }
  void Seek(double tick) { reel_seek(player_, tick); }
  void GoLive() { reel_go_live(player_); }

  // The rest need a frame.

  // {"death"} for a kill cam, and {"subject", "title"} for a shared clip.
  Dictionary Describe();
  // {"appeared", "changed", "ended"}: the entities that differ since the last call.
  Dictionary Changes(int64_t tick);
  Array ComponentsOf(int64_t tick, int64_t entity);
  // It returns a number by which Read knows the property, even if the match does not have it yet.
  int64_t FindProperty(const std::string& component, const std::string& name);
  Variant Read(double tick, int64_t entity, int64_t property, const Variant& otherwise);

 private:
  void ReadSchema();
  Variant EventAt(int32_t index);

  reel_player* player_ = nullptr;
  uint32_t schema_size_ = 0;
  std::map<reel_component, Variant> component_names_;
  std::vector<PropertyReader> properties_;
  std::map<std::pair<std::string, std::string>, int64_t> property_numbers_;
};

}  // namespace reel_godot
