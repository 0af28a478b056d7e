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

struct Rgba {
  double red = 0;
  double green = 0;
  double blue = 0;
  double alpha = 1;

  static constexpr Rgba FromHex(uint32_t hex, double opacity = 1) {
    return {(hex >> 16) / 255.0, (hex >> 8 & 0xFF) / 255.0, (hex & 0xFF) / 255.0, opacity};
  }
  // Multiplies its opacity.
  constexpr Rgba Faded(double by) const { return {red, green, blue, alpha * by}; }
};

inline constexpr Rgba kWhite = Rgba::FromHex(0xF5F2EA);

// An opaque colour that is this share of the way from one to the other.
Rgba Mix(Rgba from, Rgba to, double share);
uint32_t OpaquePixel(Rgba colour);  // As a canvas holds it.

// Any bytes may be given as text, in any script. Those that are not UTF-8 are spelt out.
double TextWidth(std::string_view text, double size);
// Whether the fonts that are installed have all its letters. Those that they lack are drawn as
// boxes.
bool CanDraw(std::string_view text);

class Canvas {
 public:
  // It starts transparent.
  Canvas(int width, int height);

  void Fill(Rgba colour);
  void Rectangle(Point corner, double width, double height, Rgba colour);
  void Polygon(std::span<const Point> corners, Rgba colour);
  void Disc(Point centre, double radius, Rgba colour);
  void Ring(Point centre, double radius, double thickness, Rgba colour);
  void Line(std::span<const Point> points, double thickness, Rgba colour);
  // `left` is the middle of the text's left edge. Gives the text's width.
  double Text(std::string_view text, Point left, double size, Rgba colour);
  // Draws another canvas, magnified smoothly by `scale`.
  void Paint(const Canvas& other, Point corner, double scale);

  int width() const { return width_; }
  int height() const { return static_cast<int>(pixels_.size()) / width_; }
  // Row by row from the top, as premultiplied 0xAARRGGBB.
  std::span<const uint32_t> pixels() const { return pixels_; }
  std::span<uint32_t> pixels() { return pixels_; }

 private:
  // Starts a new path in this colour, and gives the context.
  _cairo* StartPath(Rgba colour);

  int width_;
  std::vector<uint32_t> pixels_;
  std::unique_ptr<_cairo, void (*)(_cairo*)> cairo_;
};

}  // namespace reel
