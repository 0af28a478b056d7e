# Closed matches in an S3 bucket.
reel_library(archive
  PUBLIC Reel::db absl::time
  PRIVATE
    CURL::libcurl nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::libxxhash pugixml::pugixml)
