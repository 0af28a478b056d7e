// Draws the frames of an overview.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/overview_renderer.h"
#include "media/scene_tracker.h"

namespace reel {

class Painter {
 public:
  // The match, the styles and the clip must outlive it.
  Painter(const MatchInfo& match, PlayerStyles& styles, const OverviewClip& clip, Size size,
          bool is_side_view);

  // Paint frames in order, since the camera glides from one to the next. The canvas is reused.
  const Canvas& Paint(const SceneTracker& scene, const LevelMap& level, const std::string& map);
  const Canvas& PaintTitleCard(const std::string& heading);

 private:
  enum class Align { kLeft, kRight };

  // What is in view.
  struct Camera {
    Point centre;
    double height = 0;  // In metres.
    double time = 0;
  };

  void MoveCamera(const SceneTracker& scene, const LevelMap& level);
  Point OnScreen(Point metres) const;
  double PlayerRadius() const;
  void PaintTrail(const SceneTracker::TrackedActor& tracked, double now);
  void PaintArea(const Actor& actor);
  void PaintObjective(const Actor& actor);
  void PaintPlayer(const SceneTracker::TrackedActor& tracked, double now, const LevelMap& level);
  void PaintLabel(const Actor& actor, Point above, double opacity);
  void PaintCentred(const std::string& label, Point centre, Rgba colour);
  void PaintKill(const SceneTracker::Kill& kill, double now);
  void PaintHeading(const SceneTracker& scene);
  void PaintKillFeed(const SceneTracker& scene);
  void PaintFooter(const SceneTracker& scene, const LevelMap& level, const std::string& map);
  void PaintProgress(const SceneTracker& scene);
  // Writes a line on a dark plate, with its left or its right edge at the point.
  void PaintText(const std::vector<TextSpan>& line, Point point, double size, Align align);

  Rgba ColourOf(const Actor& actor) const { return styles_.ColourOf(actor.player, actor.team); }
  std::string Caption();

  const MatchInfo& match_;
  PlayerStyles& styles_;
  const OverviewClip& clip_;
  bool is_side_view_;
  Canvas canvas_;
  double unit_;  // Scales all sizes. It is 1 at 720p, and shrinks slowly so that text is legible.
  std::optional<Camera> camera_;
};

}  // namespace reel
