# What the network fronts share: a listening socket, and a TLS certificate.
reel_library(net
  PUBLIC Reel::access
  PRIVATE OpenSSL::Crypto)
