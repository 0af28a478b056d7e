# Reading and writing whole files, which tests and benchmarks need too.
reel_library(files
  SOURCES audience_reader.cc csv.cc files.cc
  PUBLIC Reel::cli Reel::recorder Reel::trace
  PRIVATE absl::strings)

# A SOURCE and a TIME, which `arena` takes too.
reel_library(sources
  SOURCES match_time.cc opened_source.cc
  PUBLIC Reel::files Reel::service_options
  PRIVATE absl::strings)

reel_program(reel
  SOURCES
    main.cc save_clip.cc show.cc slug.cc
    backups.cc clips.cc delete.cc events.cc export.cc highlights.cc import.cc import_spools.cc
    info.cc killcam.cc list.cc pins.cc publish.cc recover.cc reindex.cc serve.cc token.cc verify.cc
    watch.cc
  USES
    Reel::config Reel::http Reel::json Reel::media Reel::sources
    PkgConfig::glib-2.0 PkgConfig::libxxhash)
