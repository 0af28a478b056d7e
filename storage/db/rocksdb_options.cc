#include "storage/db/rocksdb_options.h"

#include <algorithm>
#include <memory>

#include "rocksdb/cache.h"
#include "rocksdb/env.h"
#include "rocksdb/filter_policy.h"
#include "rocksdb/listener.h"
#include "rocksdb/sst_file_manager.h"
#include "rocksdb/table.h"

namespace reel {
namespace {

constexpr int kWriteBuffers = 3;

// RocksDB's own log aborts the process when the disk is full. What matters comes back as a status.
class NoLog final : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

// RocksDB's own recovery from a full disk can abort too. The store is opened again instead.
class NoRecovery final : public rocksdb::EventListener {
 public:
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status /*error*/,
                            bool* recover) override {
    *recover = false;
  }
};

rocksdb::BlockBasedTableOptions MakeTableOptions(size_t cache_bytes) {
  rocksdb::BlockBasedTableOptions tables;
  tables.block_cache = rocksdb::NewLRUCache(cache_bytes, /*num_shard_bits=*/2);
  // Indexes live in the cache, in small parts, so that memory does not grow with what is stored.
  tables.cache_index_and_filter_blocks = true;
  tables.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  // Filters spare a Get most of the files that lack its key, however many levels there are.
  tables.filter_policy.reset(rocksdb::NewBloomFilterPolicy(/*bits_per_key=*/10));
  tables.partition_filters = true;
  // Every read goes through each table of level 0, so those keep their parts at hand.
  tables.metadata_cache_options.partition_pinning = rocksdb::PinningTier::kFlushedAndSimilar;
  // These two are the defaults, which bad_blocks.cc relies on.
  tables.format_version = 5;
  tables.checksum = rocksdb::kXXH3;
  return tables;
}

}  // namespace

rocksdb::Env& DiskOf(const DatabaseOptions& options) {
  return options.env != nullptr ? *options.env : *rocksdb::Env::Default();
}

size_t WriteBufferBytes(const DatabaseOptions& options) {
  return std::min<size_t>(options.memory_bytes / 2 / kWriteBuffers, 64 << 20);
}

rocksdb::Options MakeRocksDbOptions(const DatabaseOptions& options, rocksdb::Env* disk) {
  rocksdb::Options settings;
  settings.env = disk;
  settings.info_log = std::make_shared<NoLog>();
  settings.db_host_id.clear();  // Otherwise every table would name the machine.
  settings.listeners.push_back(std::make_shared<NoRecovery>());
  settings.max_bgerror_resume_count = 0;
  settings.avoid_flush_during_shutdown = true;
  // Stores before format 4 have RocksDB's write-ahead log. By default, one that is damaged in the
  // middle would open, and silently drop all that follows.
  settings.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  // The manifest has the first and last key of every table that it has ever listed, and a key may
  // have the id of a player who has since been erased. So each change starts a new manifest.
  settings.max_manifest_file_size = 1;
  settings.allow_fallocate = false;
  settings.stats_dump_period_sec = 0;
  settings.stats_persist_period_sec = 0;

  settings.max_write_buffer_number = kWriteBuffers;
  settings.write_buffer_size = WriteBufferBytes(options);
  settings.allow_concurrent_memtable_write = false;
  // Tables are synced as they are written, so that a commit's sync never waits for a whole one.
  settings.bytes_per_sync = 256 << 10;
  settings.strict_bytes_per_sync = true;
  // Deleting a large file all at once stalls syncs too, on a disk that is told of freed blocks.
  settings.sst_file_manager.reset(rocksdb::NewSstFileManager(
      settings.env, settings.info_log, /*trash_dir=*/"", /*rate_bytes_per_sec=*/200 << 20,
      /*delete_existing_trash=*/true, /*status=*/nullptr, /*max_trash_db_ratio=*/2,
      /*bytes_max_delete_chunk=*/1 << 20));
  settings.optimize_filters_for_hits = true;  // The last level needs none.
  settings.level_compaction_dynamic_level_bytes = true;
  // Every flush overlaps all live matches, so compacting them rewrites the whole next level. It is
  // therefore done for ten flushes at a time, and not for four.
  settings.level0_file_num_compaction_trigger = 10;
  // Payloads do not compress, so only data that has reached the last level is worth the attempt.
  settings.compression = rocksdb::kNoCompression;
  // LZ4 passes over them several times as fast as zstd does.
  settings.bottommost_compression = rocksdb::kLZ4Compression;

  const size_t cache_bytes = options.memory_bytes - kWriteBuffers * settings.write_buffer_size;
  settings.table_factory.reset(rocksdb::NewBlockBasedTableFactory(MakeTableOptions(cache_bytes)));
  settings.max_open_files = options.open_files;
  return settings;
}

}  // namespace reel
