# The gRPC front.
reel_library(grpc
  PUBLIC Reel::net Reel::routes
  PRIVATE Reel::http_client Boost::headers OpenSSL::SSL PkgConfig::glib-2.0 PkgConfig::libnghttp2)
