# Checking, reading and writing a level, which is a map's geometry as binary glTF.
reel_library(level
  PUBLIC Reel::model glm::glm
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::tinygltf)
