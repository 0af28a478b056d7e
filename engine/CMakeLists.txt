reel_library(engine
  SOURCES bridge.cc client_world.cc world.cc
  PUBLIC Reel::codec absl::flat_hash_map)
