# A match as JSON Lines. No game needs this, or the libraries that it takes.
reel_library(trace
  PUBLIC Reel::codec Reel::port
  PRIVATE
    absl::flat_hash_map nlohmann_json::nlohmann_json PkgConfig::libzstd simdjson::simdjson
    ZLIB::ZLIB)
