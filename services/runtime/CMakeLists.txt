# What every part of a service uses: the log, metrics, notifications and a pool of threads.
reel_library(runtime
  PUBLIC Reel::config PkgConfig::prometheus-cpp-core
  PRIVATE nlohmann_json::nlohmann_json)
reel_uses_version(reel_runtime)
