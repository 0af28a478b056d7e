reel_library(storage
  SOURCES apply.cc database.cc store.cc view.cc
  PUBLIC Reel::match Reel::messages fmt::fmt
  PRIVATE RocksDB::rocksdb-shared)
