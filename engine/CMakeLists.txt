# A small entity-component-system core, and its netcode.
reel_library(engine
  SUBFOLDERS net
  PUBLIC Reel::codec Reel::port absl::flat_hash_map
  PRIVATE Boost::headers PkgConfig::libxxhash)
