reel_library(playback
  SOURCES fetcher.cc kill_cam.cc player.cc
  PUBLIC Reel::codec
  PRIVATE fmt::fmt Threads::Threads)
