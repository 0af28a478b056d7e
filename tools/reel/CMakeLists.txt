# The program `reel`, with a file for each verb.
reel_program(reel
  USES
    Reel::cli_erasure Reel::http Reel::json Reel::media PkgConfig::glib-2.0 PkgConfig::libxxhash)
