reel_library(match
  SOURCES
    backlog.cc chunk.cc compress.cc cursor.cc file_blocks.cc file_index.cc file_sink.cc
    file_source.cc highlights.cc input_bytes.cc kill_cam.cc ledger.cc match.cc notes.cc outbox.cc
    output_file.cc plays.cc record_sink.cc requests.cc response_stream.cc run.cc schema.cc
    service.cc service_stream.cc spool.cc spool_delivery.cc spool_import.cc text.cc wire.cc
  PUBLIC absl::status absl::statusor
  PRIVATE Reel::messages fmt::fmt PkgConfig::libxxhash PkgConfig::libzstd Threads::Threads)

if(REEL_PROGRAMS)
  reel_library(json SOURCES json.cc PUBLIC Reel::match nlohmann_json::nlohmann_json)
endif()
