# Erasing a player: decoding their matches, taking them out, and encoding the matches again.
reel_library(cli_erasure
  PUBLIC Reel::cli_sources
  PRIVATE PkgConfig::glib-2.0)
