# Drawing a match from above, and writing video.
reel_library(media
  PUBLIC Reel::cli Reel::level Reel::playback
  PRIVATE PkgConfig::pangocairo)
