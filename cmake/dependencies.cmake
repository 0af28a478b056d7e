# Every library comes from the system, and tools/packages.txt names Debian's packages for them. This
# is installed too, since a game that links a static library must link what that does.

macro(reel_find_packages)
  foreach(reel_package ${ARGN})
    find_package(${reel_package} CONFIG REQUIRED)
  endforeach()
endmacro()

macro(reel_find_modules)
  find_package(PkgConfig REQUIRED)
  foreach(reel_module ${ARGN})
    if(NOT TARGET PkgConfig::${reel_module})  # An enclosing project may have built it.
      pkg_check_modules(${reel_module} REQUIRED IMPORTED_TARGET ${reel_module})
    endif()
  endforeach()
endmacro()

macro(reel_find_for_core)
  find_package(Threads REQUIRED)
  # From version 22 on, only Protobuf's own package knows what it links. Debian 12 does not ship that.
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE REQUIRED)
  endif()
  reel_find_packages(absl fmt)
  reel_find_modules(libxxhash libzstd)
endmacro()

macro(reel_find_for_client)
  if(REEL_GRPC)
    reel_find_packages(gRPC)
  endif()
  if(REEL_CURL)
    find_package(CURL 7.77 REQUIRED)  # For trusted certificates that are given in memory.
  endif()
endmacro()

macro(reel_find_for_embedded)
  find_package(OpenSSL 3 REQUIRED)
  find_package(CURL 7.75 REQUIRED)  # For its signing of requests to S3.
  reel_find_packages(cpp-jwt glm nlohmann_json pugixml RocksDB tomlplusplus)
  # Debian's CMake package for NATS is broken.
  reel_find_modules(glib-2.0 libnats prometheus-cpp-core tinygltf)
endmacro()

macro(reel_find_for_programs)
  find_package(Boost 1.74 REQUIRED)
  find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
  find_package(ZLIB REQUIRED)
  reel_find_packages(CLI11 SDL2 simdjson)
  reel_find_modules(jemalloc libnghttp2 pangocairo)
endmacro()
