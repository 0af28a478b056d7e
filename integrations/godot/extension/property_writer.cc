#include "property_writer.h"

#include <algorithm>
#include <bit>

namespace reel_godot {
namespace {

constexpr size_t kMaxValueBytes = 1 << 20;  // Reel's limit on a string.
constexpr const char* kTooLarge = "its value is over 1 MiB";

}  // namespace

void PropertyWriter::Write(reel_recorder* recorder, uint64_t entity, const Variant& value,
                           Written& written) {
  const VariantType type = value.type();
  if (layout_ == nullptr && !is_refused_) DeclareParts(recorder, type);
  if (is_refused_) return;
  if (layout_ != nullptr && (layout_->type == type || converts_)) {
    WriteParts(recorder, entity, value, written);
  } else if (!value.IsPlainData()) {
    WriteMissing(recorder, entity, "it holds an Object, an RID, a Callable or a Signal", written);
  } else if (std::string bytes = value.Encode(); bytes.size() > kMaxValueBytes) {
    WriteMissing(recorder, entity, kTooLarge, written);
  } else {
    WriteEncoded(recorder, entity, std::move(bytes), written);
  }
}

void PropertyWriter::WriteMissing(reel_recorder* recorder, uint64_t entity, const char* why,
                                  Written& written) {
  if (converts_) return;
  WarnOnce(why);
  const bool has_fields = layout_ != nullptr || encoded_ != 0;
  if (has_fields) WriteEncoded(recorder, entity, std::string(kNotRecorded), written);
}

reel_field PropertyWriter::Declare(reel_recorder* recorder, const char* suffix, const char* type) {
  reel_field field = 0;
  const std::string name = name_ + suffix;
  if (reel_declare_field(recorder, component_.c_str(), name.c_str(), type, nullptr, &field) !=
      REEL_OK) {
    is_refused_ = true;
    WarnOnce(reel_last_error());
  }
  return field;
}

void PropertyWriter::DeclareParts(reel_recorder* recorder, VariantType type) {
  layout_ = LayoutOf(type);
  if (layout_ == nullptr) return;
  for (const char* suffix : layout_->suffixes) {
    parts_.push_back(Declare(recorder, suffix, layout_->field_type()));
  }
}

void PropertyWriter::WriteParts(reel_recorder* recorder, uint64_t entity, const Variant& value,
                                Written& written) {
  switch (layout_->part_type) {
    case PartType::kBool:
    case PartType::kInt64: {
      const int64_t integer = value.ToInt();
      WriteNumbers(recorder, entity, &integer, written);
      break;
    }
    case PartType::kDouble: {
      const double real = value.ToReal();
      WriteNumbers(recorder, entity, &real, written);
      break;
    }
    case PartType::kInt32:
      WriteNumbers(recorder, entity, &value.payload<int32_t>(), written);
      break;
    case PartType::kFloat:
      WriteNumbers(recorder, entity, &value.payload<float>(), written);
      break;
    case PartType::kText: {
      std::string text = value.ToText();
      if (text.size() > kMaxValueBytes) {
        WriteMissing(recorder, entity, kTooLarge, written);
        return;
      }
      if (written.has_parts && text == written.text) break;
      reel_set_bytes(recorder, entity, parts_[0], text.data(), text.size());
      written.text = std::move(text);
      break;
    }
  }
  written.has_parts = true;
  if (!written.encoded.empty()) WriteEncoded(recorder, entity, "", written);
}

template <class Part>
void PropertyWriter::WriteNumbers(reel_recorder* recorder, uint64_t entity, const Part* numbers,
                                  Written& written) {
  using Bits = std::array<uint32_t, sizeof(Part) / sizeof(uint32_t)>;
  for (size_t part = 0; part < parts_.size(); ++part) {
    const auto bits = std::bit_cast<Bits>(numbers[part]);
    uint32_t* const last = &written.bits[part * bits.size()];
    if (written.has_parts && std::equal(bits.begin(), bits.end(), last)) continue;
    std::ranges::copy(bits, last);
    if constexpr (std::is_integral_v<Part>) {
      reel_set_int(recorder, entity, parts_[part], numbers[part]);
    } else {
      reel_set_real(recorder, entity, parts_[part], numbers[part]);
    }
  }
}

void PropertyWriter::WriteEncoded(reel_recorder* recorder, uint64_t entity, std::string bytes,
                                  Written& written) {
  if (bytes == written.encoded) return;
  if (encoded_ == 0) encoded_ = Declare(recorder, kEncodedSuffix, "bytes");
  if (is_refused_) return;
  reel_set_bytes(recorder, entity, encoded_, bytes.data(), bytes.size());
  written.encoded = std::move(bytes);
}

void PropertyWriter::WarnOnce(const char* why) {
  if (has_warned_) return;
  has_warned_ = true;
  Warn("the property \"" + name_ + "\" of " + component_ + " is not recorded: " + why + ".");
}

}  // namespace reel_godot
