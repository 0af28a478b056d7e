#include "arena/view/label_rasteriser.h"

#include <algorithm>
#include <cmath>

namespace arena {

reel::Canvas RasteriseLabel(const Label& label, float scale) {
  constexpr double kMaxWidth = 4096;
  const double size = label.size * scale;
  const double padding = std::ceil(label.plate ? size * 0.6 : 2 * scale);
  double width = 2 * padding;
  for (const Label::Span& span : label.spans) width += reel::TextWidth(span.text, size);

  reel::Canvas canvas(static_cast<int>(std::min(std::ceil(width), kMaxWidth)),
                      static_cast<int>(std::ceil(size * 1.7)));
  const auto ink = [](Colour colour) { return reel::Rgba{colour.r, colour.g, colour.b, colour.a}; };
  if (label.plate) canvas.Fill(ink(Faded(kNearBlack, 0.7F)));
  reel::Point pen{padding, canvas.height() / 2.0};
  for (const Label::Span& span : label.spans) {
    // A shadow keeps it legible against a pale wall.
    canvas.Text(span.text, {pen.x + scale, pen.y + scale}, size, ink(Faded(kNearBlack, 0.7F)));
    pen.x += canvas.Text(span.text, pen, size, ink(span.colour));
  }
  return canvas;
}

}  // namespace arena
