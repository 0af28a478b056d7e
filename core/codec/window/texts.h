// Strings and bytes: by their place among those seen lately, or else spelt out.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/codec/window/numbers.h"

namespace reel::codec {

// The short texts that a window has seen. Each keeps its place until the list comes round again.
class Lexicon {
 public:
  static constexpr size_t kPlaces = 255;
  static constexpr size_t kLongest = 256;

  // Places count from 1, and 0 is none.
  size_t Find(std::string_view text) const {
    const auto found = std::ranges::find(texts_, text);
    return found == texts_.end() ? 0 : found - texts_.begin() + 1;
  }
  const std::string* At(size_t place) const {
    return place - 1 < texts_.size() ? &texts_[place - 1] : nullptr;
  }
  void Add(std::string_view text) {
    if (text.size() > kLongest) return;
    if (texts_.size() < kPlaces) texts_.emplace_back();
    texts_[added_++ % kPlaces] = text;
  }

 private:
  std::vector<std::string> texts_;
  size_t added_ = 0;
};

using PlaceModel = NumberModel<6>;

struct SpellingModel {
  Chance same_length;
  NumberModel<5> length;
  // Whether a byte is as in the old text, by whether the last two were.
  std::array<Chance, 4> kept;
  std::array<Chance, 256> byte;
};

// Turns `text` into `wanted`. Fails on what no writer would write.
template <class Coder>
bool CodeText(Coder& coder, Lexicon& lexicon, PlaceModel& places, SpellingModel& spelling,
              size_t limit, std::string_view wanted, std::string& text) {
  if (const size_t place = CodeNumber(coder, places, Coder::kWrites ? lexicon.Find(wanted) : 0)) {
    const std::string* known = lexicon.At(place);
    if (known != nullptr) text = *known;
    return known != nullptr && text.size() <= limit;
  }
  const size_t old_size = text.size();
  const uint64_t size = CodeFlag(coder, spelling.same_length, wanted.size() == old_size)
                            ? old_size
                            : CodeNumber(coder, spelling.length, wanted.size());
  if (size > limit) return false;
  text.resize(size);
  for (size_t i = 0, run = 0; i < size; ++i) {
    const char byte = Coder::kWrites ? wanted[i] : '\0';
    const bool kept = i < old_size && CodeFlag(coder, spelling.kept[run], byte == text[i]);
    run = (2 * run + kept) % spelling.kept.size();
    if (kept) continue;
    text[i] =
        static_cast<char>(CodeTree(coder, spelling.byte.data(), 8, static_cast<uint8_t>(byte)));
  }
  lexicon.Add(text);
  return true;
}

}  // namespace reel::codec
