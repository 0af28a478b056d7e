# .reel files and spools.
reel_library(file
  PUBLIC Reel::port Reel::query
  PRIVATE PkgConfig::libxxhash)
