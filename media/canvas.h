// Flat drawing into memory, through Cairo and Pango. A canvas belongs to one thread at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

// Cairo's own name for a cairo_t.
struct _cairo;  // NOLINT(readability-identifier-naming)

namespace reel {

struct Point {
  double x = 0;
  double y = 0;  // Downward.
};

struct Ink {
  double red = 0;
  double green = 0;
  double blue = 0;
  double alpha = 1;

  static constexpr Ink Of(uint32_t hex, double opacity = 1) {
    return {(hex >> 16) / 255.0, (hex >> 8 & 0xFF) / 255.0, (hex & 0xFF) / 255.0, opacity};
  }
  constexpr Ink Faded(double by) const { return {red, green, blue, alpha * by}; }
};

// Any bytes may be given as text, in any script. Those that are not UTF-8 are spelt out.
double TextWidth(std::string_view text, double size);
// Whether the fonts that are installed have all its letters. Those that they lack are drawn as
// boxes.
bool CanDraw(std::string_view text);

class Canvas {
 public:
  // It starts transparent.
  Canvas(int width, int height);

  void Fill(Ink ink);
  void Rectangle(Point corner, double width, double height, Ink ink);
  void Polygon(std::span<const Point> corners, Ink ink);
  void Disc(Point centre, double radius, Ink ink);
  void Ring(Point centre, double radius, double thickness, Ink ink);
  void Line(std::span<const Point> points, double thickness, Ink ink);
  // From the middle of its left edge. Gives its width.
  double Text(std::string_view text, Point left, double size, Ink ink);
  // Another canvas, magnified smoothly by `scale`.
  void Paint(const Canvas& other, Point corner, double scale);

  int width() const { return width_; }
  int height() const { return static_cast<int>(pixels_.size()) / width_; }
  // Row by row from the top, as premultiplied 0xAARRGGBB.
  std::span<const uint32_t> pixels() const { return pixels_; }
  std::span<uint32_t> pixels() { return pixels_; }

 private:
  _cairo* With(Ink ink);

  int width_;
  std::vector<uint32_t> pixels_;
  std::unique_ptr<_cairo, void (*)(_cairo*)> cairo_;
};

}  // namespace reel
