reel_library(engine
  SOURCES
    audit.cc bridge.cc client_world.cc difference.cc prediction.cc workers.cc world.cc
    net/client.cc net/client_clocks.cc net/messages.cc net/server.cc net/simulated_network.cc
    net/snapshot.cc net/udp.cc
  PUBLIC Reel::codec absl::flat_hash_map
  PRIVATE Boost::headers fmt::fmt PkgConfig::libxxhash Threads::Threads)
