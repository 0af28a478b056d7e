# Arena's rules, server and client. Nothing here draws.
reel_library(arena
  SUBFOLDERS client server shared
  PUBLIC Reel::engine Reel::playback Reel::recorder glm::glm
  PRIVATE Reel::level PkgConfig::libxxhash)
reel_uses_version(reel_arena)
