#include "tests/support/faulty_disk.h"

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "rocksdb/env.h"
#include "rocksdb/file_system.h"

namespace reel::test {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

class FaultyDisk::Files final : public rocksdb::FileSystemWrapper {
 public:
  Files() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  const char* Name() const override { return "FaultyDisk"; }

  IOStatus NewWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    const auto create = [&] {
      IOStatus status = target()->NewWritableFile(name, options, file, debug);
      if (status.ok()) *file = std::make_unique<File>(std::move(*file), *this, name);
      synced[name] = 0;
      return status;
    };
    return TryChange(create, /*no_space=*/full);
  }

  IOStatus ReopenWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                              std::unique_ptr<rocksdb::FSWritableFile>* file,
                              IODebugContext* debug) override {
    return TryChange([&] {
      IOStatus status = target()->ReopenWritableFile(name, options, file, debug);
      if (status.ok()) *file = std::make_unique<File>(std::move(*file), *this, name);
      return status;
    });
  }

  IOStatus NewDirectory(const std::string& /*name*/, const IOOptions& /*options*/,
                        std::unique_ptr<rocksdb::FSDirectory>* folder,
                        IODebugContext* /*debug*/) override {
    *folder = std::make_unique<Folder>();
    return IOStatus::OK();
  }

  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    return TryChange([&] {
      synced[to] = synced[from];
      return target()->RenameFile(from, to, options, debug);
    });
  }

  IOStatus DeleteFile(const std::string& name, const IOOptions& options,
                      IODebugContext* debug) override {
    return TryChange([&] { return target()->DeleteFile(name, options, debug); });
  }

  IOStatus GetFreeSpace(const std::string& /*path*/, const IOOptions& /*options*/, uint64_t* bytes,
                        IODebugContext* /*debug*/) override {
    *bytes = full ? 0 : uint64_t{1} << 40;
    return IOStatus::OK();
  }

  std::mutex mutex;
  std::map<std::string, uint64_t> synced;
  std::atomic<bool> full = false;
  std::optional<int> changes_left;  // Present if it is frozen, or will be.
  bool skips_syncs = false;

 private:
  // Names always survive, so syncing them would only take time.
  class Folder final : public rocksdb::FSDirectory {
   public:
    IOStatus Fsync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return IOStatus::OK();
    }
    IOStatus Close(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return IOStatus::OK();
    }
  };

  class File final : public rocksdb::FSWritableFileOwnerWrapper {
   public:
    File(std::unique_ptr<FSWritableFile> file, Files& files, std::string name)
        : FSWritableFileOwnerWrapper(std::move(file)),
          files_(files),
          name_(std::move(name)),
          size_(std::filesystem::file_size(name_)) {}

    // A full disk takes part of a write.
    IOStatus Append(const rocksdb::Slice& bytes, const IOOptions& options,
                    IODebugContext* debug) override {
      return files_.TryChange([&] {
        const size_t taken = files_.full ? bytes.size() / 2 : bytes.size();
        size_ += taken;
        const IOStatus status = target()->Append({bytes.data(), taken}, options, debug);
        return taken < bytes.size() ? NoSpace() : status;
      });
    }
    IOStatus Append(const rocksdb::Slice& bytes, const IOOptions& options,
                    const rocksdb::DataVerificationInfo& /*info*/, IODebugContext* debug) override {
      return Append(bytes, options, debug);
    }

    IOStatus Sync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return files_.TryChange([&] {
        if (!files_.skips_syncs || !name_.ends_with(".journal")) files_.synced[name_] = size_;
        return IOStatus::OK();
      });
    }
    IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override {
      return Sync(options, debug);
    }

   private:
    Files& files_;
    const std::string name_;
    uint64_t size_;
  };

  static IOStatus NoSpace() { return IOStatus::NoSpace("No space left on device"); }

  // Makes the change, unless the disk is frozen or has no space for it.
  template <class Change>
  IOStatus TryChange(const Change& change, bool no_space = false) {
    const std::lock_guard lock(mutex);
    if (changes_left == 0) return IOStatus::IOError("the disk is frozen");
    if (changes_left) --*changes_left;
    if (no_space) return NoSpace();
    return change();
  }
};

// RocksDB sleeps for a second whenever a flush fails.
class SleeplessEnv final : public rocksdb::EnvWrapper {
 public:
  using EnvWrapper::EnvWrapper;
  void SleepForMicroseconds(int /*micros*/) override { std::this_thread::yield(); }
};

FaultyDisk::FaultyDisk()
    : files_(std::make_shared<Files>()),
      env_(std::make_unique<SleeplessEnv>(rocksdb::NewCompositeEnv(files_))) {}
FaultyDisk::~FaultyDisk() = default;

void FaultyDisk::SetFull(bool full) { files_->full = full; }
void FaultyDisk::SkipSyncs() { files_->skips_syncs = true; }

void FaultyDisk::Freeze() { FreezeAfter(0); }

void FaultyDisk::FreezeAfter(int changes) {
  const std::lock_guard lock(files_->mutex);
  files_->changes_left = changes;
}

void FaultyDisk::Thaw() {
  const std::lock_guard lock(files_->mutex);
  files_->changes_left.reset();
}

void FaultyDisk::LoseUnsynced(std::mt19937_64& random) {
  Thaw();
  std::mt19937_64 own(random());  // So that the caller's sequence does not depend on the files.
  for (auto& [name, synced] : files_->synced) {
    std::error_code gone;
    const uint64_t size = std::filesystem::file_size(name, gone);
    if (gone || size <= synced) continue;
    if (own() % 2 == 0) synced += own() % (size - synced + 1);
    std::filesystem::resize_file(name, synced);
  }
}

}  // namespace reel::test
