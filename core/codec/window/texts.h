// Codes a string or bytes: as an index into a dictionary of recent texts, or else as a literal.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/codec/window/numbers.h"

namespace reel::codec {

// The short texts that a window has seen, in a ring. Each keeps its index until it is overwritten.
// Indexes count from 1, and 0 means none.
class Dictionary {
 public:
  static constexpr size_t kCapacity = 255;
  static constexpr size_t kMaxTextBytes = 256;

  size_t Find(std::string_view text) const {
    const auto found = std::ranges::find(texts_, text);
    return found == texts_.end() ? 0 : found - texts_.begin() + 1;
  }

  // Gives null if there is no such entry.
  const std::string* At(size_t index) const {
    return index - 1 < texts_.size() ? &texts_[index - 1] : nullptr;
  }

  void Add(std::string_view text) {
    if (text.size() > kMaxTextBytes) return;
    if (texts_.size() < kCapacity) texts_.emplace_back();
    texts_[added_ % kCapacity] = text;
    ++added_;
  }

 private:
  std::vector<std::string> texts_;
  size_t added_ = 0;
};

using DictionaryIndexModel = NumberModel<6>;

// For a text that is not in the dictionary.
struct LiteralModel {
  Probability same_length;
  NumberModel<5> length;
  // Whether a byte is the same as in the old text. The context is whether the last two were.
  std::array<Probability, 4> kept;
  std::array<Probability, 256> byte;
};

// `text` holds the old value, and is given the new one, which an encoder passes as `target`.
// Returns false if the input is corrupt.
template <class Coder>
bool CodeText(Coder& coder, Dictionary& dictionary, DictionaryIndexModel& indexes,
              LiteralModel& literals, size_t max_bytes, std::string_view target,
              std::string& text) {
  const size_t index = CodeNumber(coder, indexes, Coder::kEncodes ? dictionary.Find(target) : 0);
  if (index != 0) {
    const std::string* known = dictionary.At(index);
    if (known == nullptr) return false;
    text = *known;
    return text.size() <= max_bytes;
  }

  const size_t old_size = text.size();
  const bool same_length = CodeFlag(coder, literals.same_length, target.size() == old_size);
  const uint64_t size = same_length ? old_size : CodeNumber(coder, literals.length, target.size());
  if (size > max_bytes) return false;
  text.resize(size);
  size_t context = 0;
  for (size_t i = 0; i < size; ++i) {
    const char byte = Coder::kEncodes ? target[i] : '\0';
    const bool kept = i < old_size && CodeFlag(coder, literals.kept[context], byte == text[i]);
    context = (2 * context + kept) % literals.kept.size();
    if (kept) continue;
    text[i] =
        static_cast<char>(CodeTree(coder, literals.byte.data(), 8, static_cast<uint8_t>(byte)));
  }
  dictionary.Add(text);
  return true;
}

}  // namespace reel::codec
