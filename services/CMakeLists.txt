reel_library(tokens
  SOURCES access/key.cc access/token.cc
  PUBLIC Reel::match
  PRIVATE absl::strings cpp-jwt::cpp-jwt fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto)

reel_library(services
  SOURCES
    access/gate.cc access/guarded_view.cc access/policy.cc
    caller.cc catalog.cc embedded.cc feed.cc node.cc router.cc viewer.cc
  PUBLIC Reel::match
  PRIVATE Reel::storage Reel::tokens PkgConfig::libxxhash Threads::Threads)

reel_library(config
  SOURCES config.cc
  PUBLIC Reel::match
  PRIVATE Reel::messages fmt::fmt tomlplusplus::tomlplusplus)

reel_library(fronts
  SOURCES
    fronts/grpc_call.cc fronts/grpc_front.cc fronts/grpc_record_call.cc fronts/http_front.cc
    fronts/tls.cc
  PUBLIC Reel::services Reel::storage Reel::tokens
  PRIVATE Boost::headers gRPC::grpc++ gRPC::grpc++_reflection OpenSSL::Crypto)

# It links no codec, so it cannot decode.
reel_program(reeld SOURCES reeld/main.cc USES Reel::cli Reel::client Reel::config Reel::fronts)
