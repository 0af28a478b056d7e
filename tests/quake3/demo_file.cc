#include "tests/quake3/demo_file.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <stdexcept>

#include "integrations/quake3/export/huffman_codes.h"
#include "integrations/quake3/export/message.h"
#include "integrations/quake3/game/fields.h"
#include "tests/support/system.h"

namespace reel::quake3::test {
namespace {

class MessageReader {
 public:
  explicit MessageReader(std::string_view bytes) : bytes_(bytes) {}

  bool Flag() {
    const bool flag = (bytes_.at(bit_ / 8) >> bit_ % 8 & 1) != 0;
    ++bit_;
    return flag;
  }

  int32_t Bits(int count) {
    uint32_t value = 0;
    for (int shift = 0; shift < count % 8; ++shift) value |= uint32_t{Flag()} << shift;
    for (int shift = count % 8; shift < count; shift += 8) value |= Byte() << shift;
    return static_cast<int32_t>(value);
  }

  std::string Text() {
    std::string text;
    while (const uint32_t byte = Byte()) text += static_cast<char>(byte);
    return text;
  }

  // Gives false if the entity is removed.
  bool ReadEntityDelta(EntityState& entity) {
    if (Flag()) return false;
    if (!Flag()) return true;
    Words<EntityState> words = WordsOf(entity);
    for (const Field& field : std::span(EntityFields()).first(Bits(8))) {
      if (Flag()) words[field.word] = Flag() ? Value(field.bits) : 0;
    }
    entity = std::bit_cast<EntityState>(words);
    return true;
  }

  void ReadPlayerDelta(PlayerState& state) {
    Words<PlayerState> words = WordsOf(state);
    for (const Field& field : std::span(PlayerFields()).first(Bits(8))) {
      if (Flag()) words[field.word] = Value(field.bits);
    }
    const size_t counter_count = Flag() ? CounterFields().size() : 0;
    for (size_t first = 0; first < counter_count; first += 16) {
      const int32_t changes = Flag() ? Bits(16) : 0;
      for (size_t i = 0; i < 16; ++i) {
        const Field& field = CounterFields()[first + i];
        if ((changes >> i & 1) == 0) continue;
        words[field.word] = field.bits == 16 ? static_cast<int16_t>(Bits(16)) : Bits(32);
      }
    }
    state = std::bit_cast<PlayerState>(words);
  }

 private:
  uint32_t Byte() {
    static const std::vector<int> byte_by_code = [] {
      std::vector<int> bytes(1 << 12, -1);
      for (int byte = 0; byte < 256; ++byte) bytes[kHuffmanCodes[byte]] = byte;
      return bytes;
    }();
    uint32_t code = 0;
    int length = 0;
    do {
      code |= uint32_t{Flag()} << length;
      ++length;
    } while (byte_by_code.at(code | 1U << length) < 0);
    return byte_by_code[code | 1U << length];
  }

  uint32_t Value(int bits) {
    if (bits != kFloat) return Bits(bits);
    if (Flag()) return Bits(32);
    return std::bit_cast<uint32_t>(static_cast<float>(Bits(kSmallFloatBits) - kSmallFloatBias));
  }

  std::string_view bytes_;
  size_t bit_ = 0;
};

class DemoReader {
 public:
  void ReadMessage(int number, MessageReader in) {
    in.Bits(32);
    while (true) {
      const auto part = static_cast<Part>(in.Bits(8));
      if (part == Part::kEnd) return;
      if (part == Part::kGameState) {
        ReadGameState(in);
      } else if (part == Part::kCommand) {
        const int command_number = in.Bits(32);
        const std::string command = in.Text();
        if (command_number > last_command_) commands_.push_back(command);
        last_command_ = std::max(last_command_, command_number);
      } else if (part == Part::kSnapshot) {
        ReadSnapshot(number, in);
      } else {
        throw std::runtime_error("the demo has a part of an unknown kind");
      }
    }
  }

  std::vector<DemoFrame> frames;

 private:
  void ReadGameState(MessageReader& in) {
    last_command_ = in.Bits(32);
    for (auto part = Part(in.Bits(8)); part != Part::kEnd; part = Part(in.Bits(8))) {
      if (part == Part::kConfigString) {
        in.Bits(16);
        in.Text();
      } else {
        const int number = in.Bits(kEntityNumberBits);
        in.ReadEntityDelta(baselines_[number]);
      }
    }
    in.Bits(32);
    in.Bits(32);
  }

  void ReadSnapshot(int message_number, MessageReader& in) {
    const int32_t time = in.Bits(32);
    const int messages_back = in.Bits(8);
    DemoFrame frame;
    if (messages_back != 0) frame = frames[frame_by_message_.at(message_number - messages_back)];
    frame.time = time;
    frame.commands = std::exchange(commands_, {});
    in.Bits(8);
    // The mask has a bit for each area, and then bits that are left set to fill its last byte.
    frame.hides_areas = false;
    for (int count = in.Bits(8); count > 0; --count) frame.hides_areas |= in.Bits(8) != 0;
    in.ReadPlayerDelta(frame.view);
    for (int number = in.Bits(kEntityNumberBits); number != kNoEntity;
         number = in.Bits(kEntityNumberBits)) {
      EntityState& entity = frame.entities.try_emplace(number, baselines_[number]).first->second;
      entity.number = number;
      if (!in.ReadEntityDelta(entity)) frame.entities.erase(number);
    }
    frame_by_message_[message_number] = frames.size();
    frames.push_back(std::move(frame));
  }

  std::map<int, EntityState> baselines_;
  std::map<int, size_t> frame_by_message_;
  std::vector<std::string> commands_;
  int last_command_ = 0;
};

}  // namespace

std::vector<DemoFrame> ReadDemo(const std::string& path) {
  const std::string file = reel::test::ReadFile(path);
  DemoReader reader;
  size_t at = 0;
  while (true) {
    std::array<int32_t, 2> header{};
    if (file.copy(reinterpret_cast<char*>(header.data()), sizeof(header), at) < sizeof(header)) {
      throw std::runtime_error(path + " is cut off");
    }
    const auto [number, size] = header;
    if (size < 0) return reader.frames;
    at += sizeof(header);
    reader.ReadMessage(number, MessageReader(std::string_view(file).substr(at, size)));
    at += size;
  }
}

}  // namespace reel::quake3::test
