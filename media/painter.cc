#include "media/painter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/base/text.h"

namespace reel {
namespace {

constexpr Ink kGrey = Ink::Of(0xA3A9BC);
constexpr Ink kGold = Ink::Of(0xFFC247);

constexpr double kMargin = 22;
constexpr double kGlideSeconds = 0.45;
constexpr double kShotSeconds = 1.2;
constexpr size_t kFeedLines = 5;

}  // namespace

Painter::Painter(const MatchInfo& match, Lineup& lineup, const Take& take, Size size, bool side_on)
    : match_(match),
      lineup_(lineup),
      take_(take),
      side_on_(side_on),
      canvas_(size.width, size.height),
      unit_(std::pow(std::min(size.height / 720.0, size.width / 1000.0),
                     size.height < 720 ? 0.6 : 1)) {}

std::string Painter::Caption() {
  return lineup_.Legible(take_.caption, take_.victim.empty() ? "" : "Kill cam of " + take_.victim);
}

void Painter::MoveCamera(const Action& action, const Ground& ground) {
  constexpr double kRoom = 1.55;  // For names and captions, around what is in focus.
  constexpr double kWidestCloseUp = 70;
  Area focus = action.Focus(ground);
  if (focus.empty()) focus = ground.area;
  const double aspect = static_cast<double>(canvas_.width()) / canvas_.height();
  const double closest = std::min(ground.extent() * (side_on_ ? 0.36 : 0.42), kWidestCloseUp);
  const View goal{focus.centre(),
                  std::max({closest, kRoom * focus.height(), kRoom * focus.width() / aspect}),
                  action.now()};
  if (!view_) view_ = goal;
  // It hurries when what matters is about to leave the screen.
  const bool urgent =
      std::abs(goal.centre.x - view_->centre.x) + focus.width() / 2 >
          0.44 * view_->height * aspect ||
      std::abs(goal.centre.y - view_->centre.y) + focus.height() / 2 > 0.42 * view_->height;
  const double share = 1 - std::exp((view_->when - goal.when) / kGlideSeconds * (urgent ? 3 : 1));
  view_ =
      View{{std::lerp(view_->centre.x, goal.centre.x, share),
            std::lerp(view_->centre.y, goal.centre.y, share)},
           std::lerp(view_->height, goal.height, goal.height > view_->height ? share : share / 2),
           goal.when};
}

Point Painter::OnScreen(Point metres) const {
  constexpr double kFarOff = 1e5;  // Cairo's coordinates are fixed-point.
  const double scale = canvas_.height() / view_->height;
  return {
      std::clamp(canvas_.width() / 2.0 + (metres.x - view_->centre.x) * scale, -kFarOff, kFarOff),
      std::clamp(canvas_.height() / 2.0 + (metres.y - view_->centre.y) * scale, -kFarOff, kFarOff)};
}

// Close up, a disc is as wide as a body, or a shot that hit a shoulder would seem to miss.
double Painter::PlayerRadius() const {
  constexpr double kBodyMetres = 0.55;
  if (side_on_) return 14 * unit_;
  return std::clamp(kBodyMetres * canvas_.height() / view_->height, 10 * unit_, 24 * unit_);
}

const Canvas& Painter::Paint(const Action& action, const Ground& ground, const std::string& map) {
  MoveCamera(action, ground);
  canvas_.Fill(kBackdrop);
  canvas_.Paint(ground.picture, OnScreen(ground.area.low),
                ground.cell * canvas_.height() / view_->height);
  for (const auto& [id, mover] : action.movers()) PaintTrail(mover, action.now());
  for (const Action::Kill& kill : action.kills()) PaintKill(kill, action.now());
  const Action::Mover* subject = action.Find(take_.subject);
  for (const auto& [id, mover] : action.movers()) {
    if (!mover.actor.player.empty() && &mover != subject) PaintPlayer(mover, action.now());
  }
  if (subject != nullptr) PaintPlayer(*subject, action.now());
  if (!take_.subject.empty()) PaintHeading(action);
  PaintKillFeed(action);
  PaintFooter(action, map);
  PaintProgress(action);
  return canvas_;
}

void Painter::PaintTrail(const Action::Mover& mover, double now) {
  if (mover.trail.empty() || mover.seen < now) return;
  std::vector<Point> points;
  points.reserve(mover.trail.size());
  for (const auto& [when, place] : mover.trail) points.push_back(OnScreen(place));
  const Actor& actor = mover.actor;
  if (actor.player.empty()) {
    canvas_.Line(points, 2 * unit_, kGold.Faded(0.35));
    return canvas_.Disc(points.back(), 4.5 * unit_, kGold);
  }
  // In overlapping lengths, so that it fades toward its tail.
  for (const size_t thirds : {0, 1, 2})
    canvas_.Line(std::span(points).subspan(points.size() * thirds / 3), 3 * unit_,
                 InkOf(actor).Faded(0.2));
}

void Painter::PaintPlayer(const Action::Mover& mover, double now) {
  const Actor& actor = mover.actor;
  const bool leads = actor.player == take_.subject;
  const double radius = PlayerRadius();
  Point at = OnScreen(actor.place);
  if (side_on_) at.y -= radius;  // It stands on its position.
  const double presence =
      (mover.seen < now ? 0.5 * (1 - (now - mover.seen) / Action::kGhostLasts) : 1) *
      (actor.health.value_or(1) > 0 && !mover.died ? 1 : 0.3);
  const Ink ink = InkOf(actor).Faded(presence);
  if (mover.server_place && mover.seen == now) {
    Point ghost = OnScreen(*mover.server_place);
    if (side_on_) ghost.y -= radius;
    canvas_.Ring(ghost, radius, 1.5 * unit_, ink.Faded(0.45));
  }
  const auto toward = [&](double turn, double distance) {
    return Point{at.x + std::cos(*actor.facing + turn) * distance,
                 at.y + std::sin(*actor.facing + turn) * distance};
  };
  if (actor.facing) {
    if (leads)
      canvas_.Polygon(std::array{at, toward(-0.45, 10 * radius), toward(0, 10.6 * radius),
                                 toward(0.45, 10 * radius)},
                      ink.Faded(0.13));
    canvas_.Polygon(std::array{toward(-0.9, radius), toward(0, 2 * radius), toward(0.9, radius)},
                    kWhite.Faded(presence));
  }
  canvas_.Disc(at, radius + 2 * unit_, (leads ? kWhite : kBackdrop).Faded(presence));
  canvas_.Disc(at, radius, ink);
  PaintLabel(actor, {at.x, at.y - radius}, presence);
}

// The name and the health are laid out apart, or a name that runs from right to left would take the
// number along with it.
void Painter::PaintLabel(const Actor& actor, Point above, double presence) {
  const bool leads = actor.player == take_.subject;
  const double size = (leads ? 17 : 14) * unit_;
  const std::array parts = {Shortened(lineup_.Legible(actor.name, actor.player)),
                            actor.health > 0.0 ? fmt::format("  {:.0f}", *actor.health) : ""};
  const double width = TextWidth(parts[0], size) + TextWidth(parts[1], size);
  Point left{std::round(above.x - width / 2), std::round(above.y - 1.1 * size)};
  for (const std::string& part : parts) {
    canvas_.Text(part, {left.x + 1, left.y + 1}, size, kBackdrop.Faded(presence));
    left.x += canvas_.Text(part, left, size, (leads ? kWhite : InkOf(actor)).Faded(presence));
  }
}

void Painter::PaintKill(const Action::Kill& kill, double now) {
  if (!kill.victim) return;
  const double age = now - kill.when;
  const double flash = std::max(0.0, 1 - age / kShotSeconds);
  const Point at = OnScreen(kill.victim->place);
  const Ink ink = InkOf(*kill.victim);
  // The killer's own aim, as far as the victim. From the side, a yaw says too little of it.
  if (kill.killer && kill.killer->facing && !side_on_ && flash > 0) {
    const Point from = OnScreen(kill.killer->place);
    const double length = std::hypot(at.x - from.x, at.y - from.y);
    const Point to{from.x + length * std::cos(*kill.killer->facing),
                   from.y + length * std::sin(*kill.killer->facing)};
    canvas_.Line(std::array{from, to}, 3 * unit_, kWhite.Faded(flash));
  }
  if (flash > 0)
    canvas_.Ring(at, (14 + 46 * (1 - flash * flash)) * unit_, 4 * unit_, ink.Faded(flash));
  const double arm = side_on_ ? 9 * unit_ : 0.9 * PlayerRadius();
  for (const double slant : {-arm, arm})
    canvas_.Line(std::array{Point{at.x - arm, at.y - slant}, Point{at.x + arm, at.y + slant}},
                 4 * unit_, ink.Faded(std::min(1.0, Action::kKillLasts - age)));
}

void Painter::Write(const std::vector<Words>& line, Point point, double size, double anchor) {
  const double pixels = size * unit_;
  double width = pixels;
  for (const Words& words : line) width += TextWidth(words.text, pixels);
  point = {std::round(point.x - width * anchor), std::round(point.y)};
  canvas_.Rectangle({point.x, point.y - std::round(0.85 * pixels)}, width, std::round(1.7 * pixels),
                    kBackdrop.Faded(0.8));
  point.x += pixels / 2;
  for (const Words& words : line) point.x += canvas_.Text(words.text, point, pixels, words.ink);
}

void Painter::PaintHeading(const Action& action) {
  const double margin = kMargin * unit_;
  const double top = 1.6 * margin;
  // A name is asked for as it was going into a tick.
  const Tick when = take_.moment.value_or(static_cast<Tick>(action.tick()) + 1);
  const Words name = lineup_.NameAt(take_.subject, when);
  Write({name, {"   " + Shortened(Caption(), 48), kWhite}}, {margin, top}, 22, 0);
  const Action::Mover* subject = action.Find(take_.subject);
  const Point below{margin, top + 38 * unit_};
  if (subject == nullptr || subject->seen < action.now()) {
    Write({{name.text, kGrey}, {" is out of the recording's view", kGrey}}, below, 14, 0);
  } else if (subject->actor.view_lag > 0) {
    Write({{"Others are where ", kGrey},
           {name.text, kGrey},
           {" saw them; rings are the server's", kGrey}},
          below, 12, 0);
  }
}

void Painter::PaintKillFeed(const Action& action) {
  const double margin = kMargin * unit_;
  const size_t older = action.kills().size() - std::min(action.kills().size(), kFeedLines);
  double y = 1.6 * margin;
  for (const Action::Kill& kill : action.kills() | std::views::drop(older)) {
    const Event& event = *kill.event;
    const Words victim = lineup_.NameAt(event.target, event.tick);
    const bool alone = event.actor.empty() || event.actor == event.target;
    std::vector<Words> line =
        alone ? std::vector<Words>{victim, {" died", kWhite}}
              : std::vector<Words>{lineup_.NameAt(event.actor, event.tick),
                                   {" killed ", event.actor == take_.subject ? kGold : kWhite},
                                   victim};
    const auto* weapon = std::get_if<std::string>(event.Find("weapon"));
    if (weapon != nullptr && !weapon->empty())
      line.push_back({lineup_.Legible(" · " + Shortened(*weapon), ""), kGrey});
    Write(line, {canvas_.width() - margin, y}, 16, 1);
    y += 31 * unit_;
  }
}

void Painter::PaintFooter(const Action& action, const std::string& map) {
  const double margin = kMargin * unit_;
  const double bottom = canvas_.height() - 2.1 * margin;
  const double right = canvas_.width() - margin;
  const double start =
      static_cast<double>(match_.ticks.value_or(take_.ticks).from) / match_.header.tick_rate;
  Write({{ClockTime(action.now() - start), kWhite}}, {margin, bottom}, 22, 0);
  Write({{"Level guessed from where players walked", kGrey}}, {right, bottom}, 12, 1);
  const std::string game = lineup_.Legible(match_.header.game, "");
  const std::string place = lineup_.Legible(map, "");
  const std::string where = game + (game.empty() || place.empty() ? "" : " · ") + place;
  if (!where.empty()) Write({{Shortened(where, 60), kGrey}}, {right, bottom - 24 * unit_}, 14, 1);
}

// A bar along the bottom, with a notch for each kill that the take is about.
void Painter::PaintProgress(const Action& action) {
  const auto across = [&](double tick) {
    return canvas_.width() * (tick - static_cast<double>(take_.ticks.from)) /
           static_cast<double>(std::max<Tick>(1, take_.ticks.to - take_.ticks.from));
  };
  const double thickness = std::round(5 * unit_);
  const double y = canvas_.height() - thickness;
  canvas_.Rectangle({0, y}, canvas_.width(), thickness, Ink::Of(0x2A3042));
  canvas_.Rectangle({0, y}, across(action.now() * match_.header.tick_rate), thickness, kGold);
  const std::span<const Event> events = action.events();
  for (auto event = std::ranges::lower_bound(events, take_.ticks.from, {}, &Event::tick);
       event != events.end() && event->tick <= take_.ticks.to; ++event) {
    if (event->type == kKill &&
        (take_.subject.empty() || event->actor == take_.subject || event->target == take_.subject))
      canvas_.Rectangle({std::round(across(static_cast<double>(event->tick))), y - thickness},
                        std::round(3 * unit_), 2 * thickness, kWhite);
  }
}

const Canvas& Painter::PaintTitleCard(const std::string& heading) {
  canvas_.Fill(kBackdrop);
  const auto centred = [&](const Words& words, double offset, double size) {
    const double fitted =
        size * unit_ * std::min(1.0, 0.9 * canvas_.width() / TextWidth(words.text, size * unit_));
    canvas_.Text(words.text,
                 {(canvas_.width() - TextWidth(words.text, fitted)) / 2,
                  canvas_.height() / 2.0 + offset * unit_},
                 fitted, words.ink);
  };
  centred({heading, kGold}, -90, 28);
  centred(lineup_.NameAt(take_.subject, take_.moment.value_or(take_.ticks.from)), -10, 72);
  centred({Shortened(Caption(), 80), kWhite}, 70, 34);
  return canvas_;
}

}  // namespace reel
