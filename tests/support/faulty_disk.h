// The real disk, as RocksDB sees it, with faults: it can fill up, and it can lose power, when what
// was not synced vanishes. Files' names always survive.
#pragma once

#include <memory>
#include <random>

namespace rocksdb {
class Env;
}  // namespace rocksdb

namespace reel::test {

class FaultyDisk {
 public:
  FaultyDisk();
  ~FaultyDisk();

  rocksdb::Env* env() { return env_.get(); }

  void SetFull(bool full);
  // The journal's sync then says that it has worked, and does nothing.
  void SkipSyncs();
  // Nothing changes from now on, as when a process is killed.
  void Freeze();
  void FreezeAfter(int changes);
  void Thaw();
  // Thaws, and cuts each file somewhere in what was not synced.
  void LoseUnsynced(std::mt19937_64& random);

 private:
  class Files;

  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace reel::test
