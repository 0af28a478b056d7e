# What a match is made of: its header, schema, chunks, runs and roster, and their limits.
reel_library(model
  PUBLIC Reel::base Reel::messages
  PRIVATE PkgConfig::libxxhash)
