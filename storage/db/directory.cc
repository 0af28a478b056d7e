#include "storage/db/directory.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tuple>

#include "absl/strings/numbers.h"
#include "rocksdb/env.h"

#include "core/base/status.h"
#include "core/port/directory.h"
#include "core/port/input_bytes.h"
#include "core/port/output_file.h"
#include "storage/db/journal_segments.h"
#include "storage/db/rocksdb_status.h"

namespace reel {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFormatPrefix = "reel store ";

fs::path FormatFile(const fs::path& directory) { return FilesOf(directory) / "FORMAT"; }

// If the creation of a store was interrupted, it has files, but its tables and logs are empty.
bool HasKeys(const fs::path& directory) {
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(FilesOf(directory), error)) {
    const fs::path kind = file.path().extension();
    const bool holds_keys = kind == ".sst" || kind == ".log" || kind == kSegmentExtension;
    if (holds_keys && file.file_size(error) > 0) return true;
  }
  return false;
}

// No link is followed, since the owner could aim one at any file of root's. So each entry is opened
// from its parent's descriptor, and `folder` serves only to list their names.
void GiveFolder(int parent, const fs::path& name, const fs::path& folder,
                const struct stat& owner) {
  const int opened = openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (opened < 0) return;
  for (const fs::path& entry : ListFolder(folder).value_or(std::vector<fs::path>())) {
    const int file = openat(opened, entry.filename().c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct stat now {};
    const bool is_plain_file = fstat(file, &now) == 0 && S_ISREG(now.st_mode) && now.st_nlink == 1;
    if (is_plain_file) std::ignore = fchownat(file, "", owner.st_uid, owner.st_gid, AT_EMPTY_PATH);
    close(file);
    if (S_ISDIR(now.st_mode)) GiveFolder(opened, entry.filename(), entry, owner);
  }
  std::ignore = fchown(opened, owner.st_uid, owner.st_gid);
  close(opened);
}

}  // namespace

absl::StatusOr<std::vector<fs::path>> ListFolder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator it(folder, error); !error && it != end(it); it.increment(error)) {
    entries.push_back(it->path());
  }
  if (error) return Unavailable("cannot list {}: {}", folder.string(), error.message());
  return entries;
}

absl::Status SyncFolder(rocksdb::Env& disk, const fs::path& folder) {
  std::unique_ptr<rocksdb::Directory> opened;
  REEL_RETURN_IF_ERROR(FromRocksDb(disk.NewDirectory(folder, &opened)));
  return FromRocksDb(opened->Fsync());
}

absl::Status CreateStoreFolder(const fs::path& directory) {
  std::error_code error;
  const bool is_new = create_directories(FilesOf(directory), error);
  if (error) {
    return FailedPrecondition("cannot make a store in {}: {}", directory.string(), error.message());
  }
  // It fails on a filesystem that has no permissions, and for a folder that is another user's.
  permissions(FilesOf(directory),
              is_new ? fs::perms::group_all | fs::perms::others_all : fs::perms::others_all,
              fs::perm_options::remove, error);
  return absl::OkStatus();
}

void GiveToOwnerOf(const fs::path& directory, const fs::path& folder) {
  struct stat owner {};
  if (geteuid() != 0 || stat(directory.c_str(), &owner) != 0 || owner.st_uid == 0) return;
  GiveFolder(AT_FDCWD, folder, folder, owner);
}

absl::StatusOr<uint64_t> CheckFormat(const fs::path& directory) {
  constexpr size_t kMaxFileBytes = 4096;
  if (std::error_code error; !exists(FormatFile(directory), error)) {
    if (HasKeys(directory)) return DataLoss("its FORMAT file is missing");
    return 0;
  }
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(FormatFile(directory), "a FORMAT file", kMaxFileBytes));
  const std::string line = text.substr(0, text.find('\n'));
  uint64_t format = 0;
  const bool parsed = line.starts_with(kFormatPrefix) &&
                      absl::SimpleAtoi(line.substr(kFormatPrefix.size()), &format);
  if (!parsed || format == 0) return DataLoss("its FORMAT file is damaged");
  REEL_RETURN_IF_ERROR(RefuseIfNewer(format, "the store in " + directory.string()));
  return format;
}

absl::Status WriteFormat(const fs::path& directory) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                        OutputFile::Create(FormatFile(directory)));
  REEL_RETURN_IF_ERROR(file->Write(fmt::format("{}{}\n", kFormatPrefix, kStoreFormat)));
  file->set_public(true);  // The folder's own permissions still apply.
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

}  // namespace reel
