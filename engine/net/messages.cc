#include "engine/net/messages.h"

#include <utility>

#include "xxhash.h"

#include "engine/net/stream.h"
#include "reel/limits.h"

namespace reel::engine {
namespace {

constexpr uint64_t kWireVersion = 1;
constexpr size_t kChecksumBytes = sizeof(uint32_t);
constexpr size_t kHelloBytes = kMaxDatagramBytes - kChecksumBytes;

uint32_t ChecksumOf(std::string_view bytes) {
  return static_cast<uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

void Transfer(auto& stream, Hello& hello) {
  stream.Word(hello.nonce);
  stream.Word(hello.protocol);
  stream.Text(hello.name);
}

void Transfer(auto& stream, Welcome& welcome) {
  stream.Word(welcome.nonce);
  stream.Word(welcome.token);
  stream.Text(welcome.greeting);
}

// What Inputs and SnapshotPart both open with.
void TransferHead(auto& stream, auto& message) {
  stream.Word(message.token);
  stream.Int(message.sent_us);
  stream.Int(message.echo.sent_us);
  stream.Int(message.echo.held_us);
  stream.Int(message.acknowledged, -1, kMaxTick);
}

void Transfer(auto& stream, Inputs& message) {
  TransferHead(stream, message);
  stream.Int(message.sequence, 0, kMaxTick);
  stream.Int(message.first, 0, kMaxTick);
  stream.Size(message.inputs, kInputWindow);
  for (Input& input : message.inputs) stream.Word(input);
  stream.Size(message.reports, kMaxReports);
  for (Difference& report : message.reports) {
    stream.Int(report.tick, 0, kMaxTick);
    stream.Word(report.entity);
    stream.Text(report.what);
    stream.Int(report.ours);
    stream.Int(report.theirs);
  }
}

void Transfer(auto& stream, SnapshotPart& message) {
  TransferHead(stream, message);
  stream.Int(message.starvations, 0, kMaxTick);
  stream.Int(message.avatar);
  stream.Int(message.reported, -1, kMaxTick);
  stream.Int(message.tick, 0, kMaxTick);
  stream.Int(message.baseline, -1, message.tick - 1);
  stream.Int(message.parts, 1, kMaxSnapshotParts);
  stream.Int(message.part, 0, message.parts - 1);
  stream.Text(message.bytes);
}

void Transfer(auto& stream, Goodbye& goodbye) {
  stream.Word(goodbye.token);
  stream.Text(goodbye.reason);
  stream.Int(goodbye.dismissed, 0, 1);
}

void Transfer(auto& stream, Note& note) {
  stream.Word(note.token);
  stream.Int(note.serial);
  stream.Text(note.text);
}

}  // namespace

std::string Pack(NetMessage message) {
  ByteWriter writer;
  writer.Int(static_cast<int64_t>(message.index()));
  std::visit([&](auto& body) { Transfer(writer, body); }, message);
  std::string bytes = writer.Take();
  if (std::holds_alternative<Hello>(message)) bytes.resize(kHelloBytes);
  AppendFixed(bytes, ChecksumOf(bytes));
  return bytes;
}

std::optional<NetMessage> Unpack(std::string_view datagram) {
  if (datagram.size() <= kChecksumBytes || datagram.size() > kMaxDatagramBytes) return std::nullopt;
  const std::string_view bytes = datagram.substr(0, datagram.size() - kChecksumBytes);
  if (ReadFixed<uint32_t>(&datagram[bytes.size()]) != ChecksumOf(bytes)) return std::nullopt;
  ByteReader reader(bytes);
  NetMessage message =
      DefaultAlternative<NetMessage>(reader.Count(std::variant_size_v<NetMessage> - 1));
  std::visit([&](auto& body) { Transfer(reader, body); }, message);
  const bool whole = std::holds_alternative<Hello>(message)
                         ? reader.ok() && bytes.size() == kHelloBytes
                         : reader.finished();
  if (!whole) return std::nullopt;
  return message;
}

uint64_t ProtocolOf(const Schema& schema, std::string_view version) {
  ByteWriter writer;
  writer.Text(version);
  for (const ComponentSpec& component : schema.components()) {
    writer.Text(component.name);
    for (const FieldSpec& field : component.fields) {
      writer.Text(field.name);
      writer.Text(Spell(field.type));
      writer.Int(field.list);
    }
  }
  const std::string bytes = writer.Take();
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), kWireVersion);
}

std::optional<Time> PingMeter::Ping(const Echo& echo, Time now) {
  if (echo.sent_us < 0 || echo.sent_us > now.count()) return std::nullopt;
  const Time since = now - Time(echo.sent_us);
  if (since > kConnectionTimeout || echo.held_us < 0 || echo.held_us > since.count()) {
    return std::nullopt;
  }
  return since - Time(echo.held_us);
}

}  // namespace reel::engine
