// How RocksDB is tuned for the store.
#pragma once

#include "rocksdb/options.h"

#include "storage/db/database.h"

namespace reel {

rocksdb::Options MakeRocksDbOptions(const DatabaseOptions& options);

}  // namespace reel
