#include "media/painter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/base/text.h"

namespace reel {
namespace {

constexpr Rgba kGrey = Rgba::FromHex(0xA3A9BC);
constexpr Rgba kGold = Rgba::FromHex(0xFFC247);

constexpr double kMargin = 22;
constexpr double kGlideSeconds = 0.45;
constexpr double kShotSeconds = 1.2;
constexpr size_t kFeedLines = 5;

double UnitFor(Size size) {
  const double scale = std::min(size.height / 720.0, size.width / 1000.0);
  return size.height < 720 ? std::pow(scale, 0.6) : scale;
}

// A player fades out after leaving the recording, and is dim while dead.
double OpacityOf(const SceneTracker::TrackedActor& tracked, double now) {
  double opacity = 1;
  if (tracked.last_seen < now) {
    opacity = 0.5 * (1 - (now - tracked.last_seen) / SceneTracker::kFadeOutSeconds);
  }
  const bool is_alive = tracked.actor.health.value_or(1) > 0 && !tracked.died_at;
  return is_alive ? opacity : opacity * 0.3;
}

}  // namespace

Painter::Painter(const MatchInfo& match, PlayerStyles& styles, const OverviewClip& clip, Size size,
                 bool is_side_view)
    : match_(match),
      styles_(styles),
      clip_(clip),
      is_side_view_(is_side_view),
      canvas_(size.width, size.height),
      unit_(UnitFor(size)) {}

std::string Painter::Caption() {
  return styles_.DrawableOr(clip_.caption,
                            clip_.victim.empty() ? "" : "Kill cam of " + clip_.victim);
}

void Painter::MoveCamera(const SceneTracker& scene, const LevelMap& level) {
  constexpr double kRoom = 1.55;  // Leaves room around the focus for names and captions.
  constexpr double kWidestCloseUp = 70;
  Area focus = scene.Focus(level);
  if (focus.empty()) focus = level.area;
  const double aspect = static_cast<double>(canvas_.width()) / canvas_.height();
  const double closest = std::min(level.extent() * (is_side_view_ ? 0.36 : 0.42), kWidestCloseUp);
  const Camera goal{focus.centre(),
                    std::max({closest, kRoom * focus.height(), kRoom * focus.width() / aspect}),
                    scene.now()};
  if (!camera_) camera_ = goal;
  // It hurries when what matters is about to leave the screen.
  const double reach_x = std::abs(goal.centre.x - camera_->centre.x) + focus.width() / 2;
  const double reach_y = std::abs(goal.centre.y - camera_->centre.y) + focus.height() / 2;
  const bool urgent = reach_x > 0.44 * camera_->height * aspect || reach_y > 0.42 * camera_->height;
  const double speed = urgent ? 3 : 1;
  const double share = 1 - std::exp((camera_->time - goal.time) / kGlideSeconds * speed);
  // It zooms in at half the speed at which it zooms out.
  const double zoom_share = goal.height > camera_->height ? share : share / 2;
  camera_->centre.x = std::lerp(camera_->centre.x, goal.centre.x, share);
  camera_->centre.y = std::lerp(camera_->centre.y, goal.centre.y, share);
  camera_->height = std::lerp(camera_->height, goal.height, zoom_share);
  camera_->time = goal.time;
}

Point Painter::OnScreen(Point metres) const {
  constexpr double kFarOff = 1e5;  // Cairo's coordinates are fixed-point.
  const double scale = canvas_.height() / camera_->height;
  return {
      std::clamp(canvas_.width() / 2.0 + (metres.x - camera_->centre.x) * scale, -kFarOff, kFarOff),
      std::clamp(canvas_.height() / 2.0 + (metres.y - camera_->centre.y) * scale, -kFarOff,
                 kFarOff)};
}

// Close up, a disc is as wide as a body, or a shot that hit a shoulder would seem to miss.
double Painter::PlayerRadius() const {
  constexpr double kBodyMetres = 0.55;
  if (is_side_view_) return 14 * unit_;
  return std::clamp(kBodyMetres * canvas_.height() / camera_->height, 10 * unit_, 24 * unit_);
}

const Canvas& Painter::Paint(const SceneTracker& scene, const LevelMap& level,
                             const std::string& map) {
  MoveCamera(scene, level);
  canvas_.Fill(kBackdrop);
  canvas_.Paint(level.picture, OnScreen(level.area.low),
                level.metres_per_pixel * canvas_.height() / camera_->height);
  for (const auto& [id, tracked] : scene.actors()) PaintArea(tracked.actor);
  for (const auto& [id, tracked] : scene.actors()) PaintTrail(tracked, scene.now());
  for (const SceneTracker::Kill& kill : scene.kills()) PaintKill(kill, scene.now());
  const SceneTracker::TrackedActor* subject = scene.FindPlayer(clip_.subject);
  for (const auto& [id, tracked] : scene.actors()) {
    if (tracked.actor.is_player() && &tracked != subject) PaintPlayer(tracked, scene.now(), level);
  }
  if (subject != nullptr) PaintPlayer(*subject, scene.now(), level);
  for (const auto& [id, tracked] : scene.actors()) PaintObjective(tracked.actor);
  if (!clip_.subject.empty()) PaintHeading(scene);
  PaintKillFeed(scene);
  PaintFooter(scene, level, map);
  PaintProgress(scene);
  return canvas_;
}

void Painter::PaintTrail(const SceneTracker::TrackedActor& tracked, double now) {
  if (tracked.trail.empty() || tracked.last_seen < now) return;
  std::vector<Point> points;
  points.reserve(tracked.trail.size());
  for (const auto& [time, position] : tracked.trail) points.push_back(OnScreen(position));
  const Actor& actor = tracked.actor;
  if (!actor.is_player()) {
    canvas_.Line(points, 2 * unit_, kGold.Faded(0.35));
    canvas_.Disc(points.back(), 4.5 * unit_, kGold);
    return;
  }
  // The trail is drawn in overlapping lengths, so that it fades toward its tail.
  for (const size_t thirds : {0, 1, 2}) {
    canvas_.Line(std::span(points).subspan(points.size() * thirds / 3), 3 * unit_,
                 ColourOf(actor).Faded(0.2));
  }
}

void Painter::PaintArea(const Actor& actor) {
  if (actor.area <= 0) return;
  constexpr double kLargestRadius = 1e5;  // Cairo's coordinates are fixed-point.
  const Point centre = OnScreen(actor.position);
  const double radius = std::min(actor.area * canvas_.height() / camera_->height, kLargestRadius);
  canvas_.Disc(centre, radius, kGrey.Faded(0.3));
  canvas_.Ring(centre, radius, 1.5 * unit_, kGrey.Faded(0.7));
  if (!actor.is_player()) PaintCentred(actor.name, centre, kWhite.Faded(0.8));
}

// A player's is drawn beside them, so that it hides nothing.
void Painter::PaintObjective(const Actor& actor) {
  if (actor.objective.empty()) return;
  const double half = 9 * unit_;
  Point at = OnScreen(actor.position);
  if (actor.is_player()) at.y += PlayerRadius() + half;
  canvas_.Polygon(std::array{Point{at.x - half, at.y}, Point{at.x, at.y - half},
                             Point{at.x + half, at.y}, Point{at.x, at.y + half}},
                  kGold);
  PaintCentred(actor.objective, {at.x, at.y + 2.2 * half}, kGold);
}

void Painter::PaintCentred(const std::string& label, Point centre, Rgba colour) {
  const double size = 13 * unit_;
  const std::string text = WithEllipsis(styles_.DrawableOr(label, ""));
  canvas_.Text(text, {std::round(centre.x - TextWidth(text, size) / 2), std::round(centre.y)}, size,
               colour);
}

void Painter::PaintPlayer(const SceneTracker::TrackedActor& tracked, double now,
                          const LevelMap& level) {
  const Actor& actor = tracked.actor;
  const bool is_subject = actor.player == clip_.subject;
  const double radius = PlayerRadius();
  Point at = OnScreen(actor.position);
  if (is_side_view_) at.y -= radius;  // It stands on its position.
  const bool is_faint = !is_subject && level.IsOnAnotherFloor(actor.height);
  const double opacity = OpacityOf(tracked, now) * (is_faint ? 0.45 : 1);
  const Rgba colour = ColourOf(actor).Faded(opacity);
  if (tracked.server_position && tracked.last_seen == now) {
    Point on_server = OnScreen(*tracked.server_position);
    if (is_side_view_) on_server.y -= radius;
    canvas_.Ring(on_server, radius, 1.5 * unit_, colour.Faded(0.45));
  }
  const auto toward = [&](double turn, double distance) {
    return Point{at.x + std::cos(*actor.facing + turn) * distance,
                 at.y + std::sin(*actor.facing + turn) * distance};
  };
  if (actor.facing) {
    if (is_subject) {
      canvas_.Polygon(std::array{at, toward(-0.45, 10 * radius), toward(0, 10.6 * radius),
                                 toward(0.45, 10 * radius)},
                      colour.Faded(0.13));
    }
    canvas_.Polygon(std::array{toward(-0.9, radius), toward(0, 2 * radius), toward(0.9, radius)},
                    kWhite.Faded(opacity));
  }
  canvas_.Disc(at, radius + 2 * unit_, (is_subject ? kWhite : kBackdrop).Faded(opacity));
  canvas_.Disc(at, radius, colour);
  PaintLabel(actor, {at.x, at.y - radius}, opacity);
}

// The name and the health are laid out apart, or a name that runs from right to left would take the
// number along with it.
void Painter::PaintLabel(const Actor& actor, Point above, double opacity) {
  const bool is_subject = actor.player == clip_.subject;
  const double size = (is_subject ? 17 : 14) * unit_;
  const std::array parts = {WithEllipsis(styles_.DrawableOr(actor.name, actor.player)),
                            actor.health > 0.0 ? fmt::format("  {:.0f}", *actor.health) : ""};
  const double width = TextWidth(parts[0], size) + TextWidth(parts[1], size);
  Point left{std::round(above.x - width / 2), std::round(above.y - 1.1 * size)};
  for (const std::string& part : parts) {
    canvas_.Text(part, {left.x + 1, left.y + 1}, size, kBackdrop.Faded(opacity));
    left.x +=
        canvas_.Text(part, left, size, (is_subject ? kWhite : ColourOf(actor)).Faded(opacity));
  }
}

void Painter::PaintKill(const SceneTracker::Kill& kill, double now) {
  if (!kill.victim) return;
  const double age = now - kill.time;
  const double flash = std::max(0.0, 1 - age / kShotSeconds);
  const Point at = OnScreen(kill.victim->position);
  const Rgba colour = ColourOf(*kill.victim);
  // The line shows the killer's own aim, as far as the victim. From the side, a yaw is too little
  // to draw it from.
  if (kill.killer && kill.killer->facing && !is_side_view_ && flash > 0) {
    const Point from = OnScreen(kill.killer->position);
    const double length = std::hypot(at.x - from.x, at.y - from.y);
    const Point to{from.x + length * std::cos(*kill.killer->facing),
                   from.y + length * std::sin(*kill.killer->facing)};
    canvas_.Line(std::array{from, to}, 3 * unit_, kWhite.Faded(flash));
  }
  if (flash > 0) {
    canvas_.Ring(at, (14 + 46 * (1 - flash * flash)) * unit_, 4 * unit_, colour.Faded(flash));
  }
  const double arm = is_side_view_ ? 9 * unit_ : 0.9 * PlayerRadius();
  for (const double slant : {-arm, arm}) {
    canvas_.Line(std::array{Point{at.x - arm, at.y - slant}, Point{at.x + arm, at.y + slant}},
                 4 * unit_, colour.Faded(std::min(1.0, SceneTracker::kKillSeconds - age)));
  }
}

void Painter::PaintText(const std::vector<TextSpan>& line, Point point, double size, Align align) {
  const double pixels = size * unit_;
  double width = pixels;
  for (const TextSpan& span : line) width += TextWidth(span.text, pixels);
  if (align == Align::kRight) point.x -= width;
  point = {std::round(point.x), std::round(point.y)};
  canvas_.Rectangle({point.x, point.y - std::round(0.85 * pixels)}, width, std::round(1.7 * pixels),
                    kBackdrop.Faded(0.8));
  point.x += pixels / 2;
  for (const TextSpan& span : line) point.x += canvas_.Text(span.text, point, pixels, span.colour);
}

void Painter::PaintHeading(const SceneTracker& scene) {
  const double margin = kMargin * unit_;
  const double top = 1.6 * margin;
  // NameAt gives the name from before a tick's changes, so the present name is the next tick's.
  const Tick time = clip_.moment.value_or(static_cast<Tick>(scene.tick()) + 1);
  const TextSpan name = styles_.NameAt(clip_.subject, time);
  PaintText({name, {"   " + WithEllipsis(Caption(), 48), kWhite}}, {margin, top}, 22, Align::kLeft);
  const SceneTracker::TrackedActor* subject = scene.FindPlayer(clip_.subject);
  const Point below{margin, top + 38 * unit_};
  if (subject == nullptr || subject->last_seen < scene.now()) {
    PaintText({{name.text, kGrey}, {" is out of the recording's view", kGrey}}, below, 14,
              Align::kLeft);
  } else if (subject->actor.view_lag > 0) {
    PaintText({{"Others are where ", kGrey},
               {name.text, kGrey},
               {" saw them; rings are the server's", kGrey}},
              below, 12, Align::kLeft);
  }
}

void Painter::PaintKillFeed(const SceneTracker& scene) {
  const double margin = kMargin * unit_;
  const size_t older = scene.kills().size() - std::min(scene.kills().size(), kFeedLines);
  double y = 1.6 * margin;
  for (const SceneTracker::Kill& kill : scene.kills() | std::views::drop(older)) {
    const Event& event = *kill.event;
    const TextSpan victim = styles_.NameAt(event.target, event.tick);
    std::vector<TextSpan> line;
    if (event.actor.empty() || event.actor == event.target) {
      line = {victim, {" died", kWhite}};
    } else {
      const Rgba verb_colour = event.actor == clip_.subject ? kGold : kWhite;
      line = {styles_.NameAt(event.actor, event.tick), {" killed ", verb_colour}, victim};
    }
    const auto* weapon = std::get_if<std::string>(event.Find("weapon"));
    if (weapon != nullptr && !weapon->empty()) {
      line.push_back({styles_.DrawableOr(" · " + WithEllipsis(*weapon), ""), kGrey});
    }
    PaintText(line, {canvas_.width() - margin, y}, 16, Align::kRight);
    y += 31 * unit_;
  }
}

void Painter::PaintFooter(const SceneTracker& scene, const LevelMap& level,
                          const std::string& map) {
  const double margin = kMargin * unit_;
  const double bottom = canvas_.height() - 2.1 * margin;
  const double right = canvas_.width() - margin;
  const double start =
      static_cast<double>(match_.ticks.value_or(clip_.ticks).from) / match_.header.tick_rate;
  PaintText({{ClockTime(scene.now() - start), kWhite}}, {margin, bottom}, 22, Align::kLeft);
  const char* legend =
      level.floor ? "One floor of the level is shown" : "Level guessed from where players walked";
  PaintText({{legend, kGrey}}, {right, bottom}, 12, Align::kRight);
  const std::string game = styles_.DrawableOr(match_.header.game, "");
  const std::string map_name = styles_.DrawableOr(map, "");
  const std::string where = game + (game.empty() || map_name.empty() ? "" : " · ") + map_name;
  if (!where.empty()) {
    PaintText({{WithEllipsis(where, 60), kGrey}}, {right, bottom - 24 * unit_}, 14, Align::kRight);
  }
}

// A bar along the bottom, with a notch for each kill that the clip is about.
void Painter::PaintProgress(const SceneTracker& scene) {
  const auto across = [&](double tick) {
    return canvas_.width() * (tick - static_cast<double>(clip_.ticks.from)) /
           static_cast<double>(std::max<Tick>(1, clip_.ticks.to - clip_.ticks.from));
  };
  const double thickness = std::round(5 * unit_);
  const double y = canvas_.height() - thickness;
  canvas_.Rectangle({0, y}, canvas_.width(), thickness, Rgba::FromHex(0x2A3042));
  canvas_.Rectangle({0, y}, across(scene.now() * match_.header.tick_rate), thickness, kGold);
  const std::span<const Event> events = scene.events();
  for (auto event = std::ranges::lower_bound(events, clip_.ticks.from, {}, &Event::tick);
       event != events.end() && event->tick <= clip_.ticks.to; ++event) {
    const bool is_relevant =
        clip_.subject.empty() || event->actor == clip_.subject || event->target == clip_.subject;
    if (event->type == kKill && is_relevant) {
      canvas_.Rectangle({std::round(across(static_cast<double>(event->tick))), y - thickness},
                        std::round(3 * unit_), 2 * thickness, kWhite);
    }
  }
}

const Canvas& Painter::PaintTitleCard(const std::string& heading) {
  canvas_.Fill(kBackdrop);
  const auto centred = [&](const TextSpan& span, double offset, double size) {
    const double fitted =
        size * unit_ * std::min(1.0, 0.9 * canvas_.width() / TextWidth(span.text, size * unit_));
    canvas_.Text(span.text,
                 {(canvas_.width() - TextWidth(span.text, fitted)) / 2,
                  canvas_.height() / 2.0 + offset * unit_},
                 fitted, span.colour);
  };
  centred({heading, kGold}, -90, 28);
  centred(styles_.NameAt(clip_.subject, clip_.moment.value_or(clip_.ticks.from)), -10, 72);
  centred({WithEllipsis(Caption(), 80), kWhite}, 70, 34);
  return canvas_;
}

}  // namespace reel
