// ReelNativeWriter: the part of recording that runs for every node on every tick. The scripts in
// addons/reel/recording say what to watch, and this reads it, casts the rays, and commits.
#pragma once

#include <reel.h>

#include <map>
#include <memory>
#include <optional>

#include "background.h"
#include "sampler.h"
#include "script_class.h"
#include "sight.h"

namespace reel_godot {

// Open must succeed before any other call, and only the last two may follow Close.
class Writer {
 public:
  static void Register();
  ~Writer() { Close(); }

  // `match` has the members of reel_match that the add-on sets. It returns an error, or nothing.
  std::string Open(const Dictionary& source, const Dictionary& match);

  // `rule` is a VisibilityLog::Rule, and `audience` a track's, such as "all". It returns the new
  // entity, or 0 if the match can have no more tracks.
  int64_t AddEntity(int64_t parent, int64_t rule, const std::string& audience);
  void RemoveEntity(int64_t id);

  void SetValue(int64_t id, const std::string& component, const std::string& name,
                const Variant& value);
  // Records a property on every tick. `path` is its name, and those of any parts, as StringNames.
  void Watch(int64_t id, const std::string& component, const std::string& name,
             const Variant& object, const Array& path);
  void Unwatch(int64_t id, const std::string& component, const std::string& name);
  void WatchPose(int64_t id, const Variant& node, const Variant& camera);
  bool CanRecord(const Variant& value) { return value.IsPlainData(); }

  // These say what kill cams may show. `players` is an Array of ids, or null for everyone.
  void SetPlayer(int64_t id, const std::string& player);
  void SetAudience(int64_t id, const Variant& players);
  void AddTarget(int64_t id, const Variant& node, const Variant& centre);
  void AddViewer(int64_t id, const Variant& eye, const Variant& world, const Variant& query);
  void NoteKill(int64_t viewer, int64_t tail_ticks) {
    kills_.emplace_back(viewer, tick_ + tail_ticks);
  }

  // `weight` is a number, or null.
  void Emit(const std::string& type, const std::string& actor, const std::string& target,
            const Dictionary& data, const Variant& weight);
  std::string Share(const std::string& name, int64_t from, int64_t to, const std::string& subject,
                    const std::string& title);

  // Records the current tick, and starts the next. It returns what was left out, or nothing.
  std::string Commit(int64_t rays);
  int64_t Tick() { return tick_; }
  std::string Failure();  // Why recording has stopped for good, or nothing.

  // Completes the match, and stores what is pending in the background.
  void Close();
  bool IsClosed() { return IsDone(closing_); }
  std::string CloseError() { return *close_error_; }

 private:
  void AddPlayerFields(reel_schema* schema);
  std::optional<uint32_t> TrackFor(const std::string& audience);
  PropertyWriter& PropertyFor(const std::string& component, const std::string& name);

  reel_recorder* recorder_ = nullptr;
  int64_t tick_ = 0;
  int64_t remembered_ticks_ = 0;
  std::optional<PoseFields> pose_fields_;
  std::map<std::pair<std::string, std::string>, PropertyWriter> properties_;
  std::map<std::string, std::optional<uint32_t>> tracks_ = {{"all", 0}};
  std::map<uint64_t, uint32_t> tracks_by_entity_;
  uint64_t last_entity_ = 0;
  Sampler sampler_;

  std::shared_ptr<VisibilityLog> visibility_ = std::make_shared<VisibilityLog>();
  Sight sight_{*visibility_};
  // Physics may be locked when a game reports a kill, so its rays wait for the commit.
  std::vector<std::pair<uint64_t, int64_t>> kills_;

  std::shared_future<void> closing_;
  std::shared_ptr<std::string> close_error_ = std::make_shared<std::string>();
};

}  // namespace reel_godot
