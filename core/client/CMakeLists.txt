reel_library(client
  SOURCES client.cc endpoints.cc grpc_log.cc record_stream.cc
  PUBLIC Reel::match
  PRIVATE Reel::rpc absl::strings fmt::fmt Threads::Threads)
