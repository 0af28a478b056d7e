reel_library(media
  SOURCES canvas.cc
  PUBLIC Reel::cli absl::strings
  PRIVATE PkgConfig::cairo)
