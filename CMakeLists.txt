cmake_minimum_required(VERSION 3.25)
project(Reel VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(proto)
add_subdirectory(core/match)
