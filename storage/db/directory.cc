#include "storage/db/directory.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <random>

#include "absl/strings/numbers.h"

#include "core/port/input_bytes.h"
#include "core/port/output_file.h"
#include "core/base/status.h"

namespace reel {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFormatPrefix = "reel store ";

fs::path FormatFile(const fs::path& directory) { return FilesOf(directory) / "FORMAT"; }

// A store whose making was cut off has files, but nothing in any that holds keys.
bool HasKeys(const fs::path& directory) {
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(FilesOf(directory), error)) {
    const fs::path kind = file.path().extension();
    if ((kind == ".sst" || kind == ".log") && file.file_size(error) > 0) return true;
  }
  return false;
}

}  // namespace

absl::Status MakeFolder(const fs::path& directory) {
  std::error_code error;
  const bool is_new = create_directories(FilesOf(directory), error);
  if (error)
    return FailedPrecondition("cannot make a store in {}: {}", directory.string(), error.message());
  // It fails on a filesystem that has no permissions, and for a folder that is another user's.
  permissions(FilesOf(directory),
              is_new ? fs::perms::group_all | fs::perms::others_all : fs::perms::others_all,
              fs::perm_options::remove, error);
  return absl::OkStatus();
}

void GiveToOwnerOf(const fs::path& directory, const fs::path& folder) {
  struct stat owner {};
  if (geteuid() != 0 || stat(directory.c_str(), &owner) != 0 || owner.st_uid == 0) return;
  // No link is followed, since that user could aim one at any file of root's.
  const int opened = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (opened < 0) return;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const int file =
        openat(opened, entry.path().filename().c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct stat now {};
    if (fstat(file, &now) == 0 && S_ISREG(now.st_mode) && now.st_nlink == 1)
      std::ignore = fchownat(file, "", owner.st_uid, owner.st_gid, AT_EMPTY_PATH);
    close(file);
  }
  std::ignore = fchown(opened, owner.st_uid, owner.st_gid);
  close(opened);
}

absl::StatusOr<uint64_t> CheckFormat(const fs::path& directory) {
  constexpr size_t kPlenty = 4096;
  if (std::error_code error; !exists(FormatFile(directory), error)) {
    if (HasKeys(directory)) return DataLoss("its FORMAT file is missing");
    return 0;
  }
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(FormatFile(directory), "a FORMAT file", kPlenty));
  uint64_t format = 0;
  if (!text.starts_with(kFormatPrefix) ||
      !absl::SimpleAtoi(text.substr(0, text.find('\n')).substr(kFormatPrefix.size()), &format) ||
      format == 0)
    return DataLoss("its FORMAT file is damaged");
  REEL_RETURN_IF_ERROR(RefuseIfNewer(format, "the store in " + directory.string()));
  return format;
}

absl::Status WriteFormat(const fs::path& directory) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                        OutputFile::Create(FormatFile(directory)));
  REEL_RETURN_IF_ERROR(file->Write(fmt::format("{}{}\n", kFormatPrefix, kStoreFormat)));
  file->set_public(true);  // To whoever may enter the folder.
  REEL_RETURN_IF_ERROR(file->Commit());
  SyncDirectoryOf(FilesOf(directory));
  SyncDirectoryOf(FilesOf(directory).parent_path());
  return absl::OkStatus();
}

absl::Status RefuseIfNewer(uint64_t format, const std::string& what) {
  if (format <= kStoreFormat) return absl::OkStatus();
  return Unimplemented("{} has format {}, and this Reel reads up to {}; upgrade Reel", what, format,
                       kStoreFormat);
}

absl::Status AdviseRecovery(const fs::path& directory, const absl::Status& status) {
  if (!absl::IsDataLoss(status)) return status;
  return DataLoss(
      "the store in {0} is damaged ({1}); \"reel recover --data {0}\" saves what is sound",
      directory.string(), Message(status));
}

Draft::Draft(const fs::path& directory)
    : directory_(directory),
      path_(directory / fmt::format("draft-{:08x}", std::random_device()())) {}

Draft::~Draft() {
  std::error_code ignored;
  if (!path_.empty()) remove_all(path_, ignored);
}

absl::Status Draft::Install(const fs::path& home) {
  std::error_code ignored;
  if (create_directory(home, ignored)) GiveToOwnerOf(directory_, home);
  SyncDirectoryOf(home);
  return Rename(home, 0);
}

absl::StatusOr<fs::path> Draft::Replace() {
  REEL_RETURN_IF_ERROR(Rename(directory_, RENAME_EXCHANGE));
  const fs::path old = std::exchange(path_, {});
  const fs::path kept =
      directory_ / old.filename().string().replace(0, std::size("draft") - 1, "damaged");
  std::error_code error;
  GiveToOwnerOf(directory_, old);
  rename(old, kept, error);
  return error ? old : kept;
}

absl::Status Draft::Rename(const fs::path& home, unsigned flags) {
  GiveToOwnerOf(directory_, FilesOf(path_));
  if (renameat2(AT_FDCWD, FilesOf(path_).c_str(), AT_FDCWD, FilesOf(home).c_str(), flags) != 0)
    return FailedPrecondition("cannot put the store in {}: {}", home.string(),
                              std::generic_category().message(errno));
  SyncDirectoryOf(FilesOf(home));
  return absl::OkStatus();
}

}  // namespace reel
