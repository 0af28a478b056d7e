#include "services/http/assets.h"

#include <filesystem>

#include "xxhash.h"

#include "core/base/status.h"
#include "core/port/input_bytes.h"
#include "services/http/built_in.h"
#include "services/http/message.h"

namespace reel {

Asset AssetOf(const std::filesystem::path& name, std::string_view bytes) {
  static const std::map<std::string, std::string_view> types = {
      {".css", "text/css; charset=utf-8"},
      {".glb", "model/gltf-binary"},
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".png", "image/png"},
      {".svg", "image/svg+xml"}};
  const auto type = types.find(name.extension());
  return {type != types.end() ? type->second : "application/octet-stream",
          std::make_shared<std::string>(bytes), std::make_shared<std::string>(Gzipped(bytes)),
          fmt::format("W/\"{:016x}\"", XXH3_64bits(bytes.data(), bytes.size()))};
}

absl::StatusOr<Assets> LoadAssets(const std::string& directory) {
  constexpr size_t kMaxAssetBytes = 16 << 20;
  Assets assets;
  if (directory.empty()) {
    for (const auto& [name, bytes] : BuiltInFiles()) assets.emplace(name, AssetOf(name, bytes));
    return assets;
  }
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(directory, error)) {
    const std::string name = file.path().filename();
    std::error_code ignored;
    if (!file.is_regular_file(ignored) || name.starts_with('.')) continue;
    REEL_ASSIGN_OR_RETURN(const std::string bytes,
                          ReadSmallFile(file, "a file of the viewer", kMaxAssetBytes));
    assets.emplace(name, AssetOf(name, bytes));
  }
  if (!assets.contains("index.html")) {
    return NotFound("the viewer in {} has no index.html", directory);
  }
  return assets;
}

}  // namespace reel
