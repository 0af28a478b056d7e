# Work that no request waits for: retention and archiving.
reel_library(background
  PUBLIC Reel::ingest Reel::repair)
