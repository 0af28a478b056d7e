# The gRPC front.
reel_library(grpc
  PUBLIC Reel::net Reel::routes
  PRIVATE Reel::rpc gRPC::grpc++_reflection)
