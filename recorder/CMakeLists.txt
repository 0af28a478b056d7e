reel_library(recorder
  SOURCES
    filtered_clip.cc history.cc kill_cam_cutter.cc kill_cam_sight.cc kill_cam_writer.cc
    match_writer.cc net_changes.cc packet_writer.cc recorder.cc roles.cc roster.cc sieve.cc
    state_writer.cc track_writer.cc warnings.cc worker.cc
  PUBLIC Reel::codec
  PRIVATE absl::flat_hash_map absl::flat_hash_set fmt::fmt Threads::Threads)
