# A match's catalog entry, events and highlights as JSON.
reel_library(json
  PUBLIC Reel::query nlohmann_json::nlohmann_json)
