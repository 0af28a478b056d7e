# The requests that read: streams of chunks, kill cams and the catalog.
reel_library(read
  PUBLIC Reel::node Reel::remote)
