reel_library(match
  SOURCES
    backlog.cc chunk.cc compress.cc cursor.cc exit_hook.cc file_blocks.cc file_index.cc
    file_sink.cc file_source.cc highlights.cc input_bytes.cc kill_cam.cc ledger.cc match.cc match_view.cc
    notes.cc outbox.cc output_file.cc plays.cc record_sink.cc requests.cc response_stream.cc
    roster_history.cc run.cc schema.cc segments.cc service.cc service_stream.cc spool.cc
    spool_delivery.cc spool_import.cc text.cc wire.cc
  PUBLIC absl::status absl::statusor
  PRIVATE Reel::messages absl::strings fmt::fmt PkgConfig::libxxhash PkgConfig::libzstd Threads::Threads)

if(REEL_PROGRAMS)
  reel_library(json SOURCES json.cc PUBLIC Reel::match nlohmann_json::nlohmann_json)
endif()
