# The store: applying records to matches, keeping live ones in memory, and deleting them.
reel_library(store
  PUBLIC Reel::archive)
