#include "media/canvas.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/text.h"
#include "pango/pangocairo.h"

namespace reel {
namespace {

cairo_t* ContextOn(std::span<uint32_t> pixels, int width, int height) {
  cairo_surface_t* surface =
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.data()),
                                          CAIRO_FORMAT_ARGB32, width, height, 4 * width);
  cairo_t* cairo = cairo_create(surface);
  cairo_surface_destroy(surface);  // The context keeps it.
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  return cairo;
}

using Layout = std::unique_ptr<PangoLayout, void (*)(gpointer)>;
using TextContext = std::unique_ptr<PangoContext, void (*)(gpointer)>;

TextContext NewTextContext() {
  TextContext context(pango_font_map_create_context(pango_cairo_font_map_get_default()),
                      g_object_unref);
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options(context.get(), options);
  cairo_font_options_destroy(options);
  return context;
}

// Lays out one line from left to right, though words within it may run the other way. Pango finds
// other fonts for the letters that DejaVu lacks.
Layout LayOut(std::string_view text, double size) {
  thread_local const TextContext context = NewTextContext();
  Layout layout(pango_layout_new(context.get()), g_object_unref);
  PangoFontDescription* font = pango_font_description_from_string("DejaVu Sans Bold");
  pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font);
  pango_font_description_free(font);
  pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
  pango_layout_set_auto_dir(layout.get(), FALSE);
  pango_layout_set_text(layout.get(), Printable(text).c_str(), -1);
  return layout;
}

double WidthOf(const Layout& layout) {
  int width = 0;
  pango_layout_get_size(layout.get(), &width, nullptr);
  return pango_units_to_double(width);
}

void AddToPath(cairo_t* cairo, std::span<const Point> points) {
  for (const Point& point : points) cairo_line_to(cairo, point.x, point.y);
}

}  // namespace

Rgba Mix(Rgba from, Rgba to, double share) {
  const double t = std::clamp(share, 0.0, 1.0);
  return {std::lerp(from.red, to.red, t), std::lerp(from.green, to.green, t),
          std::lerp(from.blue, to.blue, t)};
}

uint32_t OpaquePixel(Rgba colour) {
  const auto byte = [](double channel) {
    return static_cast<uint32_t>(std::lround(channel * 255));
  };
  return 0xFF000000 | byte(colour.red) << 16 | byte(colour.green) << 8 | byte(colour.blue);
}

double TextWidth(std::string_view text, double size) { return WidthOf(LayOut(text, size)); }

bool CanDraw(std::string_view text) {
  constexpr double kAnySize = 16;
  return pango_layout_get_unknown_glyphs_count(LayOut(text, kAnySize).get()) == 0;
}

Canvas::Canvas(int width, int height)
    : width_(width),
      pixels_(static_cast<size_t>(width) * height),
      cairo_(ContextOn(pixels_, width, height), cairo_destroy) {}

cairo_t* Canvas::StartPath(Rgba colour) {
  cairo_new_path(cairo_.get());
  cairo_set_source_rgba(cairo_.get(), colour.red, colour.green, colour.blue, colour.alpha);
  return cairo_.get();
}

void Canvas::Fill(Rgba colour) { cairo_paint(StartPath(colour)); }

void Canvas::Rectangle(Point corner, double width, double height, Rgba colour) {
  cairo_rectangle(StartPath(colour), corner.x, corner.y, width, height);
  cairo_fill(cairo_.get());
}

void Canvas::Polygon(std::span<const Point> corners, Rgba colour) {
  AddToPath(StartPath(colour), corners);
  cairo_fill(cairo_.get());
}

void Canvas::Disc(Point centre, double radius, Rgba colour) {
  cairo_arc(StartPath(colour), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_fill(cairo_.get());
}

void Canvas::Ring(Point centre, double radius, double thickness, Rgba colour) {
  cairo_arc(StartPath(colour), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_set_line_width(cairo_.get(), thickness);
  cairo_stroke(cairo_.get());
}

void Canvas::Line(std::span<const Point> points, double thickness, Rgba colour) {
  AddToPath(StartPath(colour), points);
  cairo_set_line_width(cairo_.get(), thickness);
  cairo_stroke(cairo_.get());
}

double Canvas::Text(std::string_view text, Point left, double size, Rgba colour) {
  cairo_t* cairo = StartPath(colour);
  const Layout layout = LayOut(text, size);
  cairo_move_to(cairo, left.x, left.y + 0.36 * size);  // Half the height of a capital.
  pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(layout.get(), 0));
  return WidthOf(layout);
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
