#include "core/level/gltf_model.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "nlohmann/json.hpp"

#include "core/base/little_endian.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/level/level.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr size_t kGlbHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;

// Checks the file's framing, and returns its first chunk.
absl::StatusOr<std::string_view> JsonChunkOf(std::string_view glb) {
  if (!glb.starts_with(kGlbMagic)) return InvalidArgument("it is not a binary glTF (.glb) file");
  const absl::Status cut_off = InvalidArgument("it is cut off or damaged");
  if (glb.size() < kGlbHeaderBytes + kChunkHeaderBytes) return cut_off;
  const auto version = ReadFixed<uint32_t>(&glb[4]);
  if (version != 2) return InvalidArgument("it is glTF {}, and Reel reads glTF 2", version);
  if (ReadFixed<uint32_t>(&glb[8]) != glb.size()) return cut_off;

  std::string_view chunks = glb.substr(kGlbHeaderBytes);
  const std::string_view json =
      chunks.substr(kChunkHeaderBytes, ReadFixed<uint32_t>(chunks.data()));
  while (chunks.size() >= kChunkHeaderBytes) {
    const size_t size = kChunkHeaderBytes + ReadFixed<uint32_t>(chunks.data());
    if (size > chunks.size()) return cut_off;
    chunks.remove_prefix(size);
  }
  if (!chunks.empty()) return cut_off;
  return json;
}

// glTF says to pad the binary chunk to four bytes, and tinygltf insists. Godot's generate_buffer
// does not do so.
std::string WithPaddedEnd(std::string_view glb, std::string_view json) {
  const size_t binary_chunk = kGlbHeaderBytes + kChunkHeaderBytes + json.size();
  if (binary_chunk == glb.size()) return std::string(glb);
  const size_t padded_size = (ReadFixed<uint32_t>(&glb[binary_chunk]) + size_t{3}) / 4 * 4;
  const size_t binary = binary_chunk + kChunkHeaderBytes;
  std::string padded(glb.substr(0, 8));
  AppendFixed<uint32_t>(padded, binary + padded_size);
  padded += glb.substr(kGlbHeaderBytes, binary_chunk - kGlbHeaderBytes);
  AppendFixed<uint32_t>(padded, padded_size);
  padded += glb.substr(binary_chunk + sizeof(uint32_t));
  padded.resize(binary + padded_size);
  return padded;
}

bool ChangesGeometry(std::string_view extension) {
  constexpr std::array kExtensions = {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                                      "KHR_draco_mesh_compression", "KHR_mesh_quantization",
                                      "KHR_meshopt_compression"};
  return std::ranges::count(kExtensions, extension) > 0;
}

// Reads the JSON ahead of tinygltf, which would open the files that it names, recurse as deep as it
// is nested, and spend a kilobyte or two on each of its objects.
class JsonChecker final : public nlohmann::json::json_sax_t {
 public:
  const absl::Status& status() const { return status_; }

  bool null() override { return CountValue(); }
  bool boolean(bool /*value*/) override { return CountValue(); }
  bool number_integer(int64_t /*value*/) override { return CountValue(); }
  bool number_unsigned(uint64_t /*value*/) override { return CountValue(); }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return CountValue(); }
  bool binary(binary_t& /*value*/) override { return CountValue(); }
  bool start_array(size_t /*size*/) override { return Enter(); }
  bool end_array() override { return Leave(); }
  bool end_object() override { return Leave(); }

  bool start_object(size_t /*size*/) override {
    ++objects_;
    if (objects_ > kMaxLevelJsonObjects) return RefuseAsTooLarge();
    // tinygltf gives each buffer its own copy of the binary chunk.
    if (section_ == "buffers" && depth_ == 2) ++buffers_;
    if (buffers_ > 1) return Refuse(InvalidArgument("it has more than one buffer"));
    return Enter();
  }

  bool key(std::string& name) override {
    if (depth_ == 1) section_ = name;
    is_after_uri_key_ = name == "uri";
    return true;
  }

  bool string(std::string& text) override {
    if (section_.starts_with("extensions") && depth_ == 2 && ChangesGeometry(text)) {
      return Refuse(InvalidArgument("it uses {}; export it without that extension", text));
    }
    if (!is_after_uri_key_) return CountValue();
    if (text.starts_with("data:") && section_ == "images") return CountValue();
    return Refuse(InvalidArgument(
        "it refers to {}, and a level must hold all its own data; export it as one .glb file",
        Quoted(text)));
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return Refuse(InvalidArgument("its JSON is malformed at byte {}", position));
  }

 private:
  static constexpr int kMaxDepth = 32;
  static constexpr size_t kMaxValues = 16 * kMaxLevelJsonObjects;

  bool CountValue() {
    is_after_uri_key_ = false;
    ++values_;
    return values_ <= kMaxValues || RefuseAsTooLarge();
  }
  bool Enter() {
    ++depth_;
    if (depth_ <= kMaxDepth) return CountValue();
    return Refuse(InvalidArgument("its JSON is nested more than {} deep", kMaxDepth));
  }
  bool Leave() {
    --depth_;
    return true;
  }
  bool RefuseAsTooLarge() {
    return Refuse(InvalidArgument("its JSON may have {} objects and {} values; merge its meshes",
                                  kMaxLevelJsonObjects, kMaxValues));
  }
  bool Refuse(absl::Status status) {
    status_ = std::move(status);
    return false;
  }

  absl::Status status_;
  std::string section_;  // The key at the top level that is being read.
  bool is_after_uri_key_ = false;
  int depth_ = 0;
  size_t values_ = 0;
  size_t objects_ = 0;
  size_t buffers_ = 0;
};

absl::StatusOr<tinygltf::Model> LoadWithoutImages(std::string_view glb) {
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks({});
  loader.SetImageLoader([](auto... /*image*/) { return true; }, nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const auto* bytes = reinterpret_cast<const unsigned char*>(glb.data());
  if (loader.LoadBinaryFromMemory(&model, &error, &warning, bytes, glb.size())) return model;
  absl::StripAsciiWhitespace(&error);
  return InvalidArgument("it is not valid glTF: {}", Printable(error));
}

bool LiesWithinBuffer(const tinygltf::Model& model, const tinygltf::BufferView& view) {
  if (view.buffer != 0 || model.buffers.empty()) return false;
  const size_t size = model.buffers.front().data.size();
  return view.byteOffset <= size && view.byteLength <= size - view.byteOffset;
}

// Returns how many bytes the accessor's elements have.
absl::StatusOr<size_t> CheckAccessor(const tinygltf::Model& model,
                                     const tinygltf::Accessor& accessor) {
  if (accessor.sparse.isSparse || accessor.bufferView < 0) {
    return InvalidArgument("it has a sparse accessor; export it with no shape keys");
  }
  const absl::Status outside = InvalidArgument("an accessor does not lie within its buffer");
  if (std::cmp_greater_equal(accessor.bufferView, model.bufferViews.size())) return outside;
  const tinygltf::BufferView& view = model.bufferViews[accessor.bufferView];
  const int stride = accessor.ByteStride(view);
  const int size = tinygltf::GetComponentSizeInBytes(accessor.componentType) *
                   tinygltf::GetNumComponentsInType(accessor.type);
  if (size <= 0 || stride < size) return outside;
  if (accessor.count == 0) return 0;
  if (accessor.count > view.byteLength || accessor.byteOffset > view.byteLength) return outside;
  if (accessor.byteOffset + (accessor.count - 1) * stride + size > view.byteLength) return outside;
  return accessor.count * size;
}

absl::Status CheckData(const tinygltf::Model& model, size_t file_bytes) {
  for (const tinygltf::BufferView& view : model.bufferViews) {
    if (LiesWithinBuffer(model, view)) continue;
    return InvalidArgument("a buffer view does not lie within its buffer");
  }
  // Accessors may overlap, and a reader that unpacks them all must not need far more than the file.
  const size_t max_bytes = std::max(file_bytes, 4 * kMaxLevelBytes);
  size_t total = 0;
  for (const tinygltf::Accessor& accessor : model.accessors) {
    REEL_ASSIGN_OR_RETURN(const size_t bytes, CheckAccessor(model, accessor));
    total += bytes;
  }
  if (total <= max_bytes) return absl::OkStatus();
  return InvalidArgument("its accessors add up to more than {} MiB", max_bytes >> 20);
}

}  // namespace

absl::StatusOr<tinygltf::Model> ParseGlb(std::string_view glb) {
  REEL_ASSIGN_OR_RETURN(const std::string_view json, JsonChunkOf(glb));
  JsonChecker checker;
  nlohmann::json::sax_parse(json, &checker);
  REEL_RETURN_IF_ERROR(checker.status());
  REEL_ASSIGN_OR_RETURN(tinygltf::Model model, LoadWithoutImages(WithPaddedEnd(glb, json)));
  REEL_RETURN_IF_ERROR(CheckData(model, glb.size()));
  return model;
}

}  // namespace reel
