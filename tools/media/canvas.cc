#include "tools/media/canvas.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cairo.h"
#include "core/match/text.h"

namespace reel {
namespace {

cairo_t* ContextOn(std::span<uint32_t> pixels, int width, int height) {
  cairo_surface_t* surface =
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.data()),
                                          CAIRO_FORMAT_ARGB32, width, height, 4 * width);
  cairo_t* cairo = cairo_create(surface);
  cairo_surface_destroy(surface);  // The context keeps it.
  cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_set_font_options(cairo, options);
  cairo_font_options_destroy(options);
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  return cairo;
}

// Cairo refuses Unicode's noncharacters, and a context that has refused anything draws no more.
std::string Showable(std::string_view text) {
  std::string shown = Printable(text);
  for (size_t i = 2; i < shown.size(); ++i) {
    const auto byte = [&](size_t back) { return static_cast<uint8_t>(shown[i - back]); };
    const bool ends_plane =
        byte(1) == 0xBF && byte(0) >= 0xBE && byte(0) <= 0xBF && (byte(2) & 0x0F) == 0x0F;
    const bool reserved = byte(2) == 0xEF && byte(1) == 0xB7 && byte(0) >= 0x90 && byte(0) <= 0xAF;
    if (ends_plane || reserved) shown[i] = '\xBD';
  }
  return shown;
}

void Trace(cairo_t* cairo, std::span<const Point> points) {
  for (const Point& point : points) cairo_line_to(cairo, point.x, point.y);
}

}  // namespace

double TextWidth(std::string_view text, double size) {
  thread_local Canvas scratch(1, 1);
  return scratch.Text(text, {0, 1000}, size, {});
}

Canvas::Canvas(int width, int height)
    : width_(width),
      pixels_(static_cast<size_t>(width) * height),
      cairo_(ContextOn(pixels_, width, height), cairo_destroy) {}

cairo_t* Canvas::With(Ink ink) {
  cairo_new_path(cairo_.get());
  cairo_set_source_rgba(cairo_.get(), ink.red, ink.green, ink.blue, ink.alpha);
  return cairo_.get();
}

void Canvas::Fill(Ink ink) { cairo_paint(With(ink)); }

void Canvas::Rectangle(Point corner, double width, double height, Ink ink) {
  cairo_rectangle(With(ink), corner.x, corner.y, width, height);
  cairo_fill(cairo_.get());
}

void Canvas::Polygon(std::span<const Point> corners, Ink ink) {
  Trace(With(ink), corners);
  cairo_fill(cairo_.get());
}

void Canvas::Disc(Point centre, double radius, Ink ink) {
  cairo_arc(With(ink), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_fill(cairo_.get());
}

void Canvas::Ring(Point centre, double radius, double thickness, Ink ink) {
  cairo_arc(With(ink), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_set_line_width(cairo_.get(), thickness);
  cairo_stroke(cairo_.get());
}

void Canvas::Line(std::span<const Point> points, double thickness, Ink ink) {
  Trace(With(ink), points);
  cairo_set_line_width(cairo_.get(), thickness);
  cairo_stroke(cairo_.get());
}

double Canvas::Text(std::string_view text, Point left, double size, Ink ink) {
  cairo_t* cairo = With(ink);
  cairo_set_font_size(cairo, size);
  cairo_move_to(cairo, left.x, left.y + 0.36 * size);  // Half the height of a capital.
  cairo_show_text(cairo, Showable(text).c_str());
  Point end;
  cairo_get_current_point(cairo, &end.x, &end.y);
  return end.x - left.x;
}

void Canvas::Paint(const Canvas& other, Point corner, double scale) {
  cairo_t* cairo = cairo_.get();
  cairo_save(cairo);
  cairo_translate(cairo, corner.x, corner.y);
  cairo_scale(cairo, scale, scale);
  cairo_set_source_surface(cairo, cairo_get_target(other.cairo_.get()), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_BILINEAR);
  cairo_paint(cairo);
  cairo_restore(cairo);
}

}  // namespace reel
