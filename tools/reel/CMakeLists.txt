# The program `reel`, with a file for each verb.
reel_program(reel
  USES
    Reel::cli_erasure Reel::http Reel::json Reel::media Reel::quake3_bsp
    PkgConfig::glib-2.0 PkgConfig::libxxhash)
