// How an overview looks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/overview_renderer.h"
#include "media/scene_tracker.h"

namespace reel {

class Painter {
 public:
  // The match, the lineup and the take must outlive it.
  Painter(const MatchInfo& match, Lineup& lineup, const Take& take, Size size, bool side_on);

  // Frames come in order, since its camera glides from one to the next.
  const Canvas& Paint(const Action& action, const Ground& ground, const std::string& map);
  const Canvas& PaintTitleCard(const std::string& heading);

 private:
  struct View {
    Point centre;
    double height = 0;  // In metres.
    double when = 0;
  };

  void MoveCamera(const Action& action, const Ground& ground);
  Point OnScreen(Point metres) const;
  double PlayerRadius() const;
  void PaintTrail(const Action::Mover& mover, double now);
  void PaintPlayer(const Action::Mover& mover, double now);
  void PaintLabel(const Actor& actor, Point above, double presence);
  void PaintKill(const Action::Kill& kill, double now);
  void PaintHeading(const Action& action);
  void PaintKillFeed(const Action& action);
  void PaintFooter(const Action& action, const std::string& map);
  void PaintProgress(const Action& action);
  // On a dark plate. `anchor` is 0 to put its left edge at the point, and 1 its right.
  void Write(const std::vector<Words>& line, Point point, double size, double anchor);

  Ink InkOf(const Actor& actor) const { return lineup_.InkOf(actor.player, actor.team); }
  std::string Caption();

  const MatchInfo& match_;
  Lineup& lineup_;
  const Take& take_;
  bool side_on_;
  Canvas canvas_;
  double unit_;  // The pixels in a 720th of the height, but enough of them to read.
  std::optional<View> view_;
};

}  // namespace reel
