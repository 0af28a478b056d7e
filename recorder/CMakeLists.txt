reel_library(recorder
  SOURCES
    filtered_clip.cc history.cc match_writer.cc packet_writer.cc recorder.cc roster.cc
    state_writer.cc track_writer.cc worker.cc
  PUBLIC Reel::codec
  PRIVATE absl::flat_hash_map fmt::fmt Threads::Threads)
