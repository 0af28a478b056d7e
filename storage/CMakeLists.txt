reel_library(storage
  SOURCES
    archive/archive.cc archive/bucket.cc archive/credentials.cc archive/names.cc archive/packing.cc
    archive/reindex.cc
    archiving.cc backup.cc change.cc database.cc directory.cc hot_match.cc journal.cc kill_cams.cc removal.cc
    runs.cc salvage.cc store.cc view.cc wreck.cc
  PUBLIC Reel::match Reel::messages absl::time fmt::fmt
  PRIVATE
    absl::strings CURL::libcurl OpenSSL::Crypto PkgConfig::libxxhash pugixml::pugixml
    RocksDB::rocksdb-shared)
