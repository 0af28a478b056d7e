# Keys, tokens, and what each caller may see.
reel_library(access
  PUBLIC Reel::store
  PRIVATE cpp-jwt::cpp-jwt nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::libxxhash)
