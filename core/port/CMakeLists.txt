# The operating system: files, clocks, locks and exiting.
reel_library(port
  PUBLIC Reel::base)
