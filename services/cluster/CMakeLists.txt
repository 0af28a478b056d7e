# A shard's replicated log, and calls to other nodes, both over NATS.
reel_library(cluster
  PUBLIC Reel::ingest
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::libnats)
