// A backup cannot know of the erasures that come after it. So a service also lists its erasures
// outside its store, as one small JSON file each, where `reel restore` can find them.
#pragma once

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/v1/admin.pb.h"

namespace reel {

// Where the folder is, unless the configuration says otherwise.
inline std::filesystem::path ErasureFolderOf(const std::filesystem::path& data_directory) {
  return data_directory / "erasures";
}

absl::Status Validate(const v1::Erasure& erasure);

// Only the owner of the folder that it is made in can read it.
absl::Status CreateErasureFolder(const std::filesystem::path& folder);
// Creates the folder if need be. It does nothing if the erasure is there already.
absl::Status SaveErasure(const std::filesystem::path& folder, const v1::Erasure& erasure);
// Fails with NotFound if there is no such folder.
absl::StatusOr<std::vector<v1::Erasure>> LoadErasures(const std::filesystem::path& folder);

}  // namespace reel
