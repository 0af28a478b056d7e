# Work that no request waits for: retention, archiving and webhooks.
reel_library(background
  PUBLIC Reel::http_client Reel::ingest
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
