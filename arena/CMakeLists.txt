reel_library(arena
  SOURCES
    client/bot.cc client/client.cc client/contacts.cc client/effects.cc client/navigation.cc
    client/scene.cc client/sight.cc client/systems.cc
    server/inquest.cc server/line_of_sight.cc server/logbook.cc server/referee.cc server/server.cc
    server/tickets.cc
    shared/barriers.cc shared/command.cc shared/components.cc shared/geometry.cc shared/level.cc
    shared/movement.cc shared/presence.cc shared/rules.cc shared/turrets.cc shared/weapons.cc
    real_time.cc simulation.cc
  PUBLIC Reel::engine Reel::playback Reel::recorder glm::glm
  PRIVATE fmt::fmt PkgConfig::libxxhash)

reel_library(arena_view
  SOURCES
    view/controls.cc view/hud.cc view/lettering.cc view/offscreen.cc view/picture.cc
    view/renderer.cc view/session.cc view/stage.cc view/theatre.cc view/window.cc
  PUBLIC Reel::arena Reel::media SDL2::SDL2
  PRIVATE fmt::fmt OpenGL::EGL OpenGL::OpenGL)

reel_program(arena
  SOURCES
    commands/bots.cc commands/commands.cc commands/debug.cc commands/main.cc commands/match.cc
    commands/play.cc commands/render.cc commands/screening.cc commands/server.cc commands/watch.cc
  USES Reel::arena_view Reel::sources nlohmann_json::nlohmann_json)
