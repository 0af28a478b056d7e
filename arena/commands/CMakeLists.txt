# The program `arena`, with a file for each verb.
reel_program(arena
  USES Reel::arena_view Reel::cli_sources nlohmann_json::nlohmann_json)
