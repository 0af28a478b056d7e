# Frames, the timeline, and the encoder and decoder.
reel_library(codec
  SUBFOLDERS training window
  PUBLIC Reel::query absl::btree
  PRIVATE absl::flat_hash_map PkgConfig::libzstd)
