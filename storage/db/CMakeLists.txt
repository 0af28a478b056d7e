# RocksDB, the layout of its keys, and the journal.
reel_library(db
  PUBLIC Reel::file Reel::internal_messages
  PRIVATE PkgConfig::glib-2.0 PkgConfig::libxxhash RocksDB::rocksdb-shared)
