# The table of routes, and the one driver through which every front runs a call.
reel_library(routes
  PUBLIC Reel::read
  PRIVATE Reel::level)
