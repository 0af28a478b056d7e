# Status, text, byte order and compression. Nothing here knows what a match is.
reel_library(base
  PUBLIC absl::status absl::statusor absl::strings fmt::fmt Threads::Threads
  PRIVATE PkgConfig::libzstd)
