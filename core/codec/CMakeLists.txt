reel_library(codec
  SOURCES
    clip_reader.cc delta.cc frame.cc merger.cc packet_codec.cc timeline.cc track_decoder.cc
    training/history.cc training/predictors.cc training/rehearsal.cc training/relations.cc
    training/training.cc training/values.cc
    window/baseline.cc window/costs.cc window/decoder.cc window/encoder.cc window/model.cc
    window/plan.cc window/priors.cc window/scalars.cc window/script.cc window/state.cc
  PUBLIC Reel::match absl::btree
  PRIVATE absl::flat_hash_map absl::strings fmt::fmt PkgConfig::libzstd Threads::Threads)

# No game needs traces, or the libraries that they take.
if(REEL_PROGRAMS)
  reel_library(trace
    SOURCES trace/header.cc trace/line_gauge.cc trace/lines.cc trace/reader.cc trace/values.cc trace/writer.cc
    PUBLIC Reel::codec
    PRIVATE
      absl::flat_hash_map absl::strings fmt::fmt nlohmann_json::nlohmann_json PkgConfig::libzstd
      simdjson::simdjson ZLIB::ZLIB)
endif()
