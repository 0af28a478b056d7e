// How an overview looks.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/media/action.h"
#include "tools/media/overview.h"

namespace reel {

class Painter {
 public:
  // The match and the take must outlive it.
  Painter(const MatchInfo& match, const Take& take, Size size, bool side_on);

  // Frames come in order, since its camera glides from one to the next.
  const Canvas& Paint(const Action& action, const Ground& ground);
  const Canvas& PaintTitleCard(const std::string& heading);

 private:
  struct Words {
    std::string text;
    Ink ink;
  };
  struct View {
    Point centre;
    double height = 0;  // In metres.
    double when = 0;
  };

  void MoveCamera(const Action& action, const Ground& ground);
  Point OnScreen(Point metres) const;
  void PaintTrail(const Action::Mover& mover, double now);
  void PaintPlayer(const Action::Mover& mover, double now);
  void PaintKill(const Action::Kill& kill, double now);
  void PaintCaptions(const Action& action);
  void PaintProgress(const Action& action);
  // On a dark plate. `anchor` is 0 to put its left edge at the point, and 1 its right.
  void Write(const std::vector<Words>& line, Point point, double size, double anchor);

  Ink InkOf(const std::string& player, const std::string& team) const;
  Words NameOf(const std::string& player, const std::optional<Actor>& actor) const;

  const MatchInfo& match_;
  const Take& take_;
  bool side_on_;
  Canvas canvas_;
  double unit_;  // The pixels in a 720th of the height, but enough of them to read.
  std::map<std::string, Ink, std::less<>> teams_;  // Empty in a free-for-all.
  std::optional<View> view_;
};

}  // namespace reel
