#include "storage/db/large_values.h"

#include <random>
#include <utility>

#include "absl/strings/escaping.h"
#include "rocksdb/env.h"
#include "xxhash.h"

#include "core/base/status.h"
#include "core/port/input_bytes.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/rocksdb_status.h"

namespace reel {
namespace {

// A reference is this byte, which starts no Protobuf message and no zstd frame, and then three
// numbers: the file's name, the value's size, and its hash.
constexpr std::string_view kReferenceMark("\0", 1);
constexpr size_t kReferenceBytes = kReferenceMark.size() + 3 * sizeof(uint64_t);

uint64_t HashOfValue(std::string_view value) { return XXH3_64bits(value.data(), value.size()); }

rocksdb::EnvOptions WithoutPreallocation() {
  rocksdb::EnvOptions options;
  options.allow_fallocate = false;
  return options;
}

}  // namespace

class LargeValues::SyncingDisk final : public rocksdb::EnvWrapper {
 public:
  explicit SyncingDisk(LargeValues& values) : EnvWrapper(&values.disk_), values_(values) {}

  rocksdb::Status NewWritableFile(const std::string& name,
                                  std::unique_ptr<rocksdb::WritableFile>* file,
                                  const rocksdb::EnvOptions& options) override {
    const absl::Status synced = name.ends_with(".sst") ? values_.SyncWritten() : absl::OkStatus();
    if (!synced.ok()) return rocksdb::Status::IOError(Message(synced));
    return target()->NewWritableFile(name, file, options);
  }

 private:
  LargeValues& values_;
};

LargeValues::LargeValues(rocksdb::Env& disk, const std::filesystem::path& directory)
    : disk_(disk),
      root_(FilesOf(directory) / "values"),
      disk_for_tables_(std::make_unique<SyncingDisk>(*this)) {}

LargeValues::~LargeValues() = default;

std::string_view LargeValues::GroupOf(std::string_view key) {
  constexpr size_t kGroupBytes = 1 + sizeof(uint64_t);  // A letter and a serial.
  const bool is_of_a_match = key.starts_with(keys::kData) || key.starts_with(keys::kKillCams);
  return is_of_a_match && key.size() >= kGroupBytes ? key.substr(0, kGroupBytes) : "";
}

bool LargeValues::IsReference(std::string_view key, std::string_view value) {
  return value.size() == kReferenceBytes && value.starts_with(kReferenceMark) &&
         !GroupOf(key).empty();
}

std::filesystem::path LargeValues::FolderOf(std::string_view group) const {
  return root_ / absl::BytesToHexString({group.data(), group.size()});
}

std::filesystem::path LargeValues::FileOf(std::string_view key, std::string_view reference) const {
  reference.remove_prefix(kReferenceMark.size());
  return FolderOf(GroupOf(key)) / fmt::format("{:016x}", keys::Number(reference));
}

// Each file gets a new name, so that a crash never tears one that a table refers to.
absl::StatusOr<std::string> LargeValues::Write(std::string_view key, std::string_view value) {
  std::random_device random;
  const uint64_t name = uint64_t{random()} << 32 | random();
  std::string reference = keys::Join(kReferenceMark, name, value.size(), HashOfValue(value));
  std::filesystem::path path = FileOf(key, reference);

  const MutexLock lock(mutex_);
  if (!HasFolder(GroupOf(key))) {
    REEL_RETURN_IF_ERROR(FromRocksDb(disk_.CreateDirIfMissing(root_)));
    REEL_RETURN_IF_ERROR(FromRocksDb(disk_.CreateDir(path.parent_path())));
  }
  std::unique_ptr<rocksdb::WritableFile> file;
  REEL_RETURN_IF_ERROR(FromRocksDb(disk_.NewWritableFile(path, &file, WithoutPreallocation())));
  REEL_RETURN_IF_ERROR(FromRocksDb(file->Append(value)));
  REEL_RETURN_IF_ERROR(FromRocksDb(file->Close()));
  unsynced_.push_back(std::move(path));
  return reference;
}

// A sync that has failed may seem to work when it is tried again, so the failure is kept.
absl::Status LargeValues::SyncWritten() {
  const MutexLock syncing(syncing_);
  MutexLock lock(mutex_);
  const std::vector<std::filesystem::path> files = std::exchange(unsynced_, {});
  lock.unlock();

  std::set<std::filesystem::path> folders;
  for (const std::filesystem::path& path : files) {
    std::unique_ptr<rocksdb::WritableFile> file;
    rocksdb::Status status = disk_.ReopenWritableFile(path, &file, WithoutPreallocation());
    if (status.ok()) status = file->Sync();
    sync_failure_.Update(FromRocksDb(status));
    folders.insert({path.parent_path(), root_, root_.parent_path()});
  }
  for (const std::filesystem::path& folder : folders) {
    sync_failure_.Update(SyncFolder(disk_, folder));
  }
  return sync_failure_;
}

absl::Status LargeValues::Read(std::string_view key, std::string_view reference,
                               std::string& value) const {
  const std::filesystem::path path = FileOf(key, reference);
  reference.remove_prefix(kReferenceMark.size());
  const uint64_t size = keys::Number(reference, 1);
  const absl::StatusOr<std::shared_ptr<InputBytes>> file = InputBytes::OfFile(path);
  if (!file.ok() && disk_.FileExists(path).IsNotFound()) {
    return DataLoss("{} is missing", path.string());
  }
  absl::StatusOr<std::string> bytes = file.ok() ? (*file)->Read(0, size) : file.status();
  if (!bytes.ok()) return Unavailable("the store failed: {}", Message(bytes.status()));
  if (bytes->size() != size || HashOfValue(*bytes) != keys::Number(reference, 2)) {
    return DataLoss("{} fails its checksum", path.string());
  }
  value = *std::move(bytes);
  return absl::OkStatus();
}

bool LargeValues::HasFolder(std::string_view group) const {
  return disk_.FileExists(FolderOf(group)).ok();
}

absl::StatusOr<std::set<std::filesystem::path>> LargeValues::FilesIn(std::string_view group) const {
  if (!HasFolder(group)) return std::set<std::filesystem::path>();
  REEL_ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> files,
                        ListFolder(FolderOf(group)));
  return std::set(files.begin(), files.end());
}

absl::Status LargeValues::Delete(std::string_view group,
                                 const std::set<std::filesystem::path>& files) {
  REEL_RETURN_IF_ERROR(SyncWritten());  // Or else it might later be asked for one of these.
  for (const std::filesystem::path& file : files) {
    REEL_RETURN_IF_ERROR(FromRocksDb(disk_.DeleteFile(file)));
  }
  MutexLock lock(mutex_);
  const bool is_gone = disk_.DeleteDir(FolderOf(group)).ok() || !HasFolder(group);
  lock.unlock();
  return SyncFolder(disk_, is_gone ? root_ : FolderOf(group));
}

}  // namespace reel
