reel_library(media
  SOURCES action.cc canvas.cc cast.cc ground.cc lineup.cc overview.cc painter.cc video.cc
  PUBLIC Reel::cli Reel::playback absl::strings
  PRIVATE PkgConfig::pangocairo)
