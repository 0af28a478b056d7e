# reeld's configuration file.
reel_library(config
  PUBLIC Reel::access
  PRIVATE PkgConfig::libxxhash tomlplusplus::tomlplusplus)
