// Large values, which are kept in files of their own so that no compaction ever rewrites them.
// RocksDB has a short reference in the value's place. Database does this for its callers, who see
// only the values.
//
// RocksDB's blob files would spare compactions too. But each mixes all the matches that were live
// at the time, so erasing one match would mean rewriting them all. Here, each match has its own
// folders.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

#include "core/port/mutex.h"

namespace rocksdb {
class Env;
}

namespace reel {

// Safe to use from any thread.
class LargeValues {
 public:
  // `directory` is the store's. The disk must outlive this.
  LargeValues(rocksdb::Env& disk, const std::filesystem::path& directory);
  LargeValues(const LargeValues&) = delete;
  LargeValues& operator=(const LargeValues&) = delete;
  ~LargeValues();

  // The prefix that names a key's folder: that of a match's data, or of its kill cams. It is empty
  // for any other key, whose value is always kept in RocksDB.
  static std::string_view GroupOf(std::string_view key);
  static bool IsReference(std::string_view key, std::string_view value);

  // The disk as RocksDB must use it. Before any table is made, it syncs the files that have been
  // written, so no reference reaches the disk ahead of its value.
  rocksdb::Env* disk_for_tables() const { return disk_for_tables_.get(); }

  // Returns the reference. The file is not synced yet.
  absl::StatusOr<std::string> Write(std::string_view key, std::string_view value);
  // Fails with DataLoss if the file is missing or damaged.
  absl::Status Read(std::string_view key, std::string_view reference, std::string& value) const;

  bool HasFolder(std::string_view group) const;
  absl::StatusOr<std::set<std::filesystem::path>> FilesIn(std::string_view group) const;
  std::filesystem::path FileOf(std::string_view key, std::string_view reference) const;
  // Also deletes the folder, if that leaves it empty.
  absl::Status Delete(std::string_view group, const std::set<std::filesystem::path>& files);

 private:
  class SyncingDisk;

  std::filesystem::path FolderOf(std::string_view group) const;
  absl::Status SyncWritten();

  rocksdb::Env& disk_;
  const std::filesystem::path root_;
  const std::unique_ptr<rocksdb::Env> disk_for_tables_;

  Mutex syncing_;  // Held throughout SyncWritten, so that a second caller waits for the first.
  Mutex mutex_;    // Also held while a folder is made and written to, or is deleted.
  std::vector<std::filesystem::path> unsynced_ ABSL_GUARDED_BY(mutex_);
  absl::Status sync_failure_ ABSL_GUARDED_BY(syncing_);
};

}  // namespace reel
