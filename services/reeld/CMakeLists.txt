# The service as a program. It links no codec, so it cannot decode.
reel_program(reeld
  USES Reel::cli Reel::grpc Reel::http Reel::peer)
reel_uses_version(reeld)
if(NOT REEL_SANITIZE)  # The sanitizers bring their own allocator.
  # Under load, reeld takes a fifth less processor time with jemalloc than with glibc's malloc.
  target_link_libraries(reeld PRIVATE PkgConfig::jemalloc)
endif()
