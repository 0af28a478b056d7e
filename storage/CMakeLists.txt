reel_library(storage
  SOURCES
    archive/archive.cc archive/bucket.cc archive/credentials.cc archive/names.cc archive/packing.cc
    archive/region.cc archive/reindex.cc archive/role.cc
    archiving.cc backup.cc bad_blocks.cc change.cc database.cc directory.cc entries.cc hot_match.cc
    journal.cc kill_cams.cc mend.cc note_writer.cc removal.cc runs.cc salvage.cc store.cc view.cc
    wreck.cc
  PUBLIC Reel::match Reel::messages absl::time fmt::fmt
  PRIVATE
    absl::strings CURL::libcurl nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::libxxhash
    pugixml::pugixml RocksDB::rocksdb-shared)
