# One running service: its shards, and what its requests share.
reel_library(node
  PUBLIC Reel::background Reel::cluster)
