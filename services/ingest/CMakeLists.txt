# A record's way from a Record stream to the disk.
reel_library(ingest
  PUBLIC Reel::repair Reel::runtime)
