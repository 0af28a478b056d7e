# The gRPC transport, and reel::Connect.
reel_library(client
  PUBLIC Reel::remote
  PRIVATE Reel::rpc)
