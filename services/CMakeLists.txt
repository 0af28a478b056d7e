reel_library(tokens
  SOURCES access/key.cc access/key_set.cc access/public_material.cc access/token.cc
  PUBLIC Reel::match
  PRIVATE absl::strings cpp-jwt::cpp-jwt fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto)

reel_library(config
  SOURCES cluster/config.cc config.cc
  PUBLIC Reel::match
  PRIVATE absl::strings Reel::messages fmt::fmt PkgConfig::libxxhash tomlplusplus::tomlplusplus)

reel_library(services
  SOURCES
    access/cut_view.cc access/gate.cc access/guarded_view.cc access/policy.cc
    cluster/bus.cc cluster/cluster.cc cluster/follower.cc cluster/forwarded.cc cluster/log_eraser.cc
    cluster/publisher.cc cluster/tail.cc cluster/upstream.cc cluster/wire.cc
    admin.cc archivist.cc caller.cc catalog.cc committer.cc descriptors.cc embedded.cc feed.cc
    intake.cc janitor.cc listing.cc local_records.cc log.cc metrics.cc node.cc router.cc shard.cc
    steward.cc store_keeper.cc task_pool.cc viewer.cc
  PUBLIC Reel::config Reel::match
  PRIVATE
    Reel::storage Reel::tokens nlohmann_json::nlohmann_json PkgConfig::libnats PkgConfig::libxxhash
    PkgConfig::prometheus-cpp-core Threads::Threads)

# What a game links for reel/embedded.h.
add_library(reel_embedded INTERFACE)
add_library(Reel::embedded ALIAS reel_embedded)
target_link_libraries(reel_embedded INTERFACE Reel::services)

include(${PROJECT_SOURCE_DIR}/cmake/viewer.cmake)
reel_library(http
  SOURCES
    fronts/http_front.cc fronts/tls.cc
    http/api.cc http/assets.cc http/catalog.cc http/chunks.cc http/exchange.cc
    http/forwarding.cc http/message.cc
  PUBLIC Reel::services Reel::storage Reel::tokens PkgConfig::prometheus-cpp-core
  PRIVATE Reel::json absl::time Boost::headers OpenSSL::SSL PkgConfig::libxxhash reel_viewer ZLIB::ZLIB)

reel_library(fronts
  SOURCES
    fronts/grpc_call.cc fronts/grpc_front.cc fronts/grpc_record_call.cc fronts/listener.cc
    fronts/peer_front.cc
  PUBLIC Reel::http
  PRIVATE gRPC::grpc++ gRPC::grpc++_reflection)

# It links no codec, so it cannot decode.
reel_program(reeld
  SOURCES reeld/main.cc
  USES Reel::cli Reel::client Reel::config Reel::fronts absl::synchronization)
if(NOT REEL_SANITIZE)  # The sanitizers bring their own.
  # Under load, reeld takes a fifth less processor time with it than with glibc's allocator.
  target_link_libraries(reeld PRIVATE PkgConfig::jemalloc)
endif()
