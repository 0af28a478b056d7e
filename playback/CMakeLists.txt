reel_library(playback
  SOURCES binding.cc fetcher.cc kill_cam.cc player.cc projector.cc strip.cc
  PUBLIC Reel::codec
  PRIVATE fmt::fmt Threads::Threads)
