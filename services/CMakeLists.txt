reel_library(services
  SOURCES embedded.cc node.cc
  PUBLIC Reel::match
  PRIVATE Reel::storage Threads::Threads)

reel_library(config
  SOURCES config.cc
  PUBLIC Reel::match
  PRIVATE Reel::messages fmt::fmt tomlplusplus::tomlplusplus)

reel_library(fronts
  SOURCES fronts/grpc_front.cc fronts/http_front.cc
  PUBLIC Reel::services Reel::storage
  PRIVATE Reel::rpc Boost::headers gRPC::grpc++_reflection)

# It links no codec, so it cannot decode.
reel_program(reeld SOURCES reeld/main.cc USES Reel::cli Reel::client Reel::config Reel::fronts)
