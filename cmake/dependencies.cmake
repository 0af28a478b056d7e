# Every library comes from the system. tools/packages.txt names Debian's packages for them.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Protobuf REQUIRED)  # Debian ships no CONFIG package for it.
find_package(OpenSSL 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CURL 7.75 REQUIRED)  # For its signing of requests to S3.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
foreach(package
    absl CLI11 cpp-jwt fmt glm gRPC nlohmann_json pugixml RocksDB SDL2 simdjson tomlplusplus)
  find_package(${package} CONFIG REQUIRED)
endforeach()
find_package(Boost 1.74 REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
pkg_check_modules(libnats REQUIRED IMPORTED_TARGET libnats)  # Its CMake package is broken in Debian.
pkg_check_modules(libxxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(libzstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
