reel_library(storage
  SOURCES
    backup.cc change.cc database.cc directory.cc hot_match.cc journal.cc removal.cc runs.cc
    salvage.cc store.cc view.cc wreck.cc
  PUBLIC Reel::match Reel::messages fmt::fmt
  PRIVATE absl::strings RocksDB::rocksdb-shared)
