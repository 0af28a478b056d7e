#include "storage/repair/erasure_folder.h"

#include <algorithm>
#include <memory>
#include <string>

#include "absl/strings/ascii.h"
#include "google/protobuf/util/json_util.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/directory.h"
#include "core/port/input_bytes.h"
#include "core/port/output_file.h"
#include "reel/limits.h"
#include "storage/db/directory.h"

namespace reel {
namespace {

constexpr size_t kMaxErasureBytes = 64 << 10;

absl::StatusOr<v1::Erasure> LoadErasure(const std::filesystem::path& path) {
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(path, "an erasure", 8 * kMaxErasureBytes));
  const std::string json(WithoutByteOrderMark(text));
  v1::Erasure erasure;
  if (!google::protobuf::util::JsonStringToMessage(json, &erasure).ok()) {
    return InvalidArgument("{}: it is not an erasure, as JSON in UTF-8", path.string());
  }
  REEL_RETURN_IF_ERROR(At(path.string(), Validate(erasure)));
  return erasure;
}

}  // namespace

absl::Status Validate(const v1::Erasure& erasure) {
  constexpr size_t kSha256Digits = 64;
  const std::string& hash = erasure.player_sha256();
  if (hash.size() != kSha256Digits ||
      hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return InvalidArgument("an erasure's hash must be {} hexadecimal digits, in lower case",
                           kSha256Digits);
  }
  if (erasure.id() == 0) return InvalidArgument("an erasure's id cannot be 0");
  if (erasure.ByteSizeLong() <= kMaxErasureBytes) return absl::OkStatus();
  return InvalidArgument("an erasure may have {} KiB of fields", kMaxErasureBytes >> 10);
}

absl::Status CreateErasureFolder(const std::filesystem::path& folder) {
  std::error_code error;
  if (create_directories(folder, error)) {
    permissions(folder, std::filesystem::perms::owner_all, error);
    GiveToOwnerOf(DirectoryOf(folder), folder);
    SyncDirectoryOf(folder);
  }
  if (!error) return absl::OkStatus();
  return FailedPrecondition("cannot make the folder {}: {}", folder.string(), error.message());
}

absl::Status SaveErasure(const std::filesystem::path& folder, const v1::Erasure& erasure) {
  const std::filesystem::path path = folder / fmt::format("{:016x}.json", erasure.id());
  if (std::error_code ignored; exists(path, ignored)) return absl::OkStatus();
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(erasure, &json).ok()) {
    return InvalidArgument("the erasure cannot be written as JSON");
  }
  REEL_RETURN_IF_ERROR(CreateErasureFolder(folder));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file, OutputFile::Create(path));
  REEL_RETURN_IF_ERROR(file->Write(json + "\n"));
  REEL_RETURN_IF_ERROR(file->Commit());
  GiveToOwnerOf(folder, folder);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::Erasure>> LoadErasures(const std::filesystem::path& folder) {
  std::error_code error;
  if (!exists(folder, error) && !error) return NotFound("there is no folder {}", folder.string());
  REEL_ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> paths, ListFolder(folder));
  std::vector<v1::Erasure> erasures;
  for (const std::filesystem::path& path : paths) {
    const bool is_hidden = path.filename().string().starts_with('.');
    if (is_hidden || absl::AsciiStrToLower(path.extension().string()) != ".json") continue;
    REEL_ASSIGN_OR_RETURN(erasures.emplace_back(), LoadErasure(path));
  }
  return erasures;
}

}  // namespace reel
