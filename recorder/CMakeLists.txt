# What a game server links: frames in, chunks out.
reel_library(recorder
  PUBLIC Reel::codec Reel::file
  PRIVATE absl::flat_hash_map absl::flat_hash_set)
