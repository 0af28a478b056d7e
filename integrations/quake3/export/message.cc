#include "integrations/quake3/export/message.h"

#include <cmath>
#include <span>

#include "integrations/quake3/export/huffman_codes.h"
#include "integrations/quake3/game/fields.h"

namespace reel::quake3 {
namespace {

// The fields as far as the last one that differs.
std::span<const Field> ThroughLastChange(std::span<const Field> fields, const auto& from,
                                         const auto& to) {
  while (!fields.empty() && from[fields.back().word] == to[fields.back().word]) {
    fields = fields.first(fields.size() - 1);
  }
  return fields;
}

}  // namespace

void Message::WriteRawBits(uint32_t value, int count) {
  for (int i = 0; i < count; ++i) {
    const uint32_t bit = value >> i & 1;
    bytes_.back() = static_cast<char>(bytes_.back() | bit << bit_count_ % 8);
    ++bit_count_;
    if (bit_count_ % 8 == 0) bytes_.push_back('\0');
  }
}

// The bits that do not fill a byte go first, as they are.
void Message::WriteBits(uint32_t value, int count) {
  WriteRawBits(value, count % 8);
  for (int shift = count % 8; shift < count; shift += 8) {
    const uint16_t code = kHuffmanCodes[value >> shift & 0xFF];
    WriteRawBits(code, std::bit_width(code) - 1);
  }
}

void Message::WriteText(std::string_view text) {
  for (const char byte : text.substr(0, text.find('\0'))) WriteBits(byte, 8);
  WriteBits(0, 8);
}

void Message::WriteValue(uint32_t word, int bits) {
  if (bits != kFloat) {
    WriteBits(word, bits);
    return;
  }
  const auto value = std::bit_cast<float>(word);
  const bool is_small = value == std::trunc(value) && std::abs(value) < kSmallFloatBias;
  WriteFlag(!is_small);
  if (is_small) {
    WriteBits(static_cast<int>(value) + kSmallFloatBias, kSmallFloatBits);
  } else {
    WriteBits(word, 32);
  }
}

void Message::WritePlayerDelta(const PlayerState& from, const PlayerState& to) {
  const Words<PlayerState> before = WordsOf(from);
  const Words<PlayerState> after = WordsOf(to);
  const std::span<const Field> fields = ThroughLastChange(PlayerFields(), before, after);
  WriteBits(fields.size(), 8);
  for (const Field& field : fields) {
    const bool changed = before[field.word] != after[field.word];
    WriteFlag(changed);
    if (changed) WriteValue(after[field.word], field.bits);
  }
  WriteCounterDeltas(from, to);
}

void Message::WriteCounterDeltas(const PlayerState& from, const PlayerState& to) {
  constexpr size_t kGroupSize = Counters().size();
  const Words<PlayerState> before = WordsOf(from);
  const Words<PlayerState> after = WordsOf(to);
  const std::span<const Field> counters = CounterFields();
  const bool any_changed = !ThroughLastChange(counters, before, after).empty();
  WriteFlag(any_changed);
  if (!any_changed) return;

  for (size_t first = 0; first < counters.size(); first += kGroupSize) {
    const std::span<const Field> group = counters.subspan(first, kGroupSize);
    uint32_t changes = 0;
    for (size_t i = 0; i < kGroupSize; ++i) {
      if (before[group[i].word] != after[group[i].word]) changes |= 1U << i;
    }
    WriteFlag(changes != 0);
    if (changes == 0) continue;
    WriteBits(changes, kGroupSize);
    for (const Field& field : group) {
      if (before[field.word] != after[field.word]) WriteBits(after[field.word], field.bits);
    }
  }
}

void Message::WriteEntityDelta(const EntityState& from, const EntityState& to) {
  const Words<EntityState> before = WordsOf(from);
  const Words<EntityState> after = WordsOf(to);
  const std::span<const Field> fields = ThroughLastChange(EntityFields(), before, after);
  WriteBits(to.number, kEntityNumberBits);
  WriteFlag(false);  // It is not removed.
  WriteFlag(!fields.empty());
  if (fields.empty()) return;

  WriteBits(fields.size(), 8);
  for (const Field& field : fields) {
    const uint32_t word = after[field.word];
    const bool changed = word != before[field.word];
    WriteFlag(changed);
    if (!changed) continue;
    WriteFlag(word != 0);
    if (word != 0) WriteValue(word, field.bits);
  }
}

void Message::WriteEntityRemoval(int number) {
  WriteBits(number, kEntityNumberBits);
  WriteFlag(true);
}

}  // namespace reel::quake3
