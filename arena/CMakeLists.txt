reel_library(arena
  SOURCES
    client/client.cc client/scene.cc client/systems.cc
    server/bots.cc server/rules.cc server/server.cc
    shared/components.cc shared/geometry.cc
    simulation.cc
  PUBLIC Reel::engine Reel::playback Reel::recorder glm::glm
  PRIVATE fmt::fmt PkgConfig::libxxhash)

reel_program(arena
  SOURCES commands/main.cc commands/match.cc
  USES Reel::arena Reel::service_options nlohmann_json::nlohmann_json)
