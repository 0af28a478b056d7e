# Reading and writing whole files, which tests and benchmarks need too.
reel_library(files
  SOURCES files.cc
  PUBLIC Reel::cli Reel::recorder
  PRIVATE  absl::strings)

reel_program(reel
  SOURCES
    context.cc main.cc match_time.cc save_clip.cc show.cc
    events.cc export.cc import.cc info.cc killcam.cc list.cc recover.cc verify.cc
  USES Reel::files Reel::service_options nlohmann_json::nlohmann_json PkgConfig::libxxhash)
