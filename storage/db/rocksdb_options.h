// How RocksDB is tuned for the store.
#pragma once

#include "rocksdb/options.h"

#include "storage/db/database.h"

namespace reel {

rocksdb::Env& DiskOf(const DatabaseOptions& options);
size_t WriteBufferBytes(const DatabaseOptions& options);
rocksdb::Options MakeRocksDbOptions(const DatabaseOptions& options, rocksdb::Env* disk);

}  // namespace reel
