# The front through which a cluster's other nodes reach this one.
reel_library(peer
  PUBLIC Reel::http)
