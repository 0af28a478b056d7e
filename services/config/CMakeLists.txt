# reeld's configuration file, and times as people write them.
reel_library(config
  PUBLIC Reel::access
  PRIVATE PkgConfig::libxxhash tomlplusplus::tomlplusplus)
