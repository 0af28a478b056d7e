#include "core/codec/trace/values.h"

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "absl/strings/escaping.h"

#include "core/base/text.h"
#include "reel/limits.h"
#include "reel/value.h"

namespace reel {
namespace {

std::string_view Token(JsonValue value) {
  const std::string_view token = value.raw_json_token();
  return token.substr(0, token.find_last_not_of(" \t\r") + 1);
}

[[noreturn]] void ThrowUnexpected(JsonValue value, std::string_view wanted) {
  const JsonType type = value.type();
  if (type == JsonType::array) throw BadTrace("an array is not {}", wanted);
  if (type == JsonType::object) throw BadTrace("an object is not {}", wanted);
  constexpr size_t kMaxShownBytes = 40;
  throw BadTrace("{} is not {}", Printable(Token(value).substr(0, kMaxShownBytes)), wanted);
}

template <class T>
std::optional<T> Parse(std::string_view text) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// Takes 3.0 and 1e3 too, as far as a double is exact.
template <class T>
std::optional<T> ParseWhole(std::string_view text) {
  if (const std::optional<T> whole = Parse<T>(text)) return whole;
  const std::optional<double> real = Parse<double>(text);
  if (!real || *real != std::trunc(*real)) return std::nullopt;
  if (std::abs(*real) > static_cast<double>(kMaxTick)) return std::nullopt;
  if (*real < 0 && std::is_unsigned_v<T>) return std::nullopt;
  return static_cast<T>(*real);
}

double ReadReal(JsonValue value) {
  const std::string_view token = Token(value);
  if (token == "\"NaN\"") return std::numeric_limits<double>::quiet_NaN();
  if (token == "\"Infinity\"") return std::numeric_limits<double>::infinity();
  if (token == "\"-Infinity\"") return -std::numeric_limits<double>::infinity();
  const std::optional<double> real = Parse<double>(token);
  if (!real || !std::isfinite(*real)) {
    ThrowUnexpected(value, R"(a number, "NaN", "Infinity" or "-Infinity")");
  }
  return *real;
}

std::string_view ReadString(JsonValue value) {
  if (value.type() != JsonType::string) ThrowUnexpected(value, "a string");
  return value.get_string();
}

// A player's id may be written as a number.
std::string ReadPlayer(JsonValue value) {
  if (value.type() != JsonType::number) return std::string(ReadString(value));
  const std::optional<int64_t> whole = ParseWhole<int64_t>(Token(value));
  if (!whole && !Parse<uint64_t>(Token(value))) ThrowUnexpected(value, "a player's id");
  return whole ? std::to_string(*whole) : std::string(Token(value));
}

std::string ReadText(JsonValue value, const FieldSpec& field) {
  if (field.options.role == Role::kPlayer) return ReadPlayer(value);
  const std::string_view text = ReadString(value);
  if (field.type == FieldType::kString) return std::string(text);
  std::string bytes;
  if (!absl::Base64Unescape({text.data(), text.size()}, &bytes)) {
    throw BadTrace("{} is not base64", Quoted(text));
  }
  return bytes;
}

Scalar ReadScalar(JsonValue value) {
  const std::string_view token = Token(value);
  if (token == "null") return {};
  if (token == "true" || token == "false") return token == "true";
  if (value.type() == JsonType::string) return std::string(ReadString(value));
  if (value.type() != JsonType::number) {
    ThrowUnexpected(value, "a string, a number, a bool or null");
  }
  if (token.find_first_of(".eE") != std::string_view::npos || token == "-0") return ReadReal(value);
  if (const std::optional<int64_t> whole = Parse<int64_t>(token)) return *whole;
  // An id that is too large for an int is kept as text, as an actor's is.
  return ReadPlayer(value);
}

}  // namespace

JsonValue ExpectType(JsonValue value, JsonType type, std::string_view what) {
  if (value.type() == type) return value;
  throw BadTrace("{} must be {}", what, type == JsonType::array ? "an array" : "an object");
}

EntityId ParseEntityId(std::string_view text) {
  const std::optional<EntityId> id = ParseWhole<EntityId>(text);
  if (!id) {
    throw BadTrace("{} is not an entity's id, which is an unsigned 64-bit number", Quoted(text));
  }
  return *id;
}

uint64_t ReadWord(JsonValue value, FieldType type) {
  const std::string_view token = Token(value);
  switch (type) {
    case FieldType::kBool:
      if (token != "true" && token != "false") ThrowUnexpected(value, "true or false");
      return ToWord(token == "true");
    case FieldType::kEntity:
      return ParseEntityId(value.type() == JsonType::string ? ReadString(value) : token);
    case FieldType::kDouble:
      return ToWord(ReadReal(value));
    case FieldType::kFloat: {
      constexpr double kRoundsToInfinity = 0x1.ffffffp127;
      const double real = ReadReal(value);
      if (std::isfinite(real) && std::abs(real) >= kRoundsToInfinity) {
        ThrowUnexpected(value, "within the range of a float");
      }
      return ToWord(static_cast<float>(real));
    }
    default: {
      const std::optional<int64_t> whole = ParseWhole<int64_t>(token);
      if (!whole) ThrowUnexpected(value, "a signed 64-bit int");
      return ToWord(*whole);
    }
  }
}

void ReadBlob(JsonValue value, const FieldSpec& field, std::string& blob) {
  if (!field.list) {
    blob += ReadText(value, field);
    return;
  }
  for (JsonValue element : ExpectType(value, JsonType::array, "a list").get_array()) {
    if (field.is_text()) {
      AppendText(blob, ReadText(element, field));
    } else {
      AppendWord(blob, ReadWord(element, field.type));
    }
  }
}

Event ReadEvent(JsonValue value) {
  Event event;
  DuplicateKeyChecker keys;
  for (simdjson::ondemand::field member :
       ExpectType(value, JsonType::object, "an event").get_object()) {
    const std::string_view key = member.unescaped_key();
    const JsonValue content = member.value();
    if (key == "type" || key == "actor" || key == "target" || key == "weight" || key == "data") {
      keys.Add(key);
    }
    if (Token(content) == "null") continue;
    try {
      if (key == "type") event.type = ReadString(content);
      if (key == "actor") event.actor = ReadPlayer(content);
      if (key == "target") event.target = ReadPlayer(content);
      if (key == "weight") event.weight = ReadReal(content);
      if (key != "data") continue;
      for (simdjson::ondemand::field datum :
           ExpectType(content, JsonType::object, "it").get_object()) {
        const std::string_view name = datum.unescaped_key();
        event.data.emplace_back(name, ReadScalar(datum.value()));
      }
    } catch (const BadTrace& error) {
      throw BadTrace("an event's \"{}\": {}", key, error.what());
    }
  }
  return event;
}

}  // namespace reel
