cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES C CXX)

include(FetchContent)
FetchContent_Declare(Reel GIT_REPOSITORY ${REEL_URL} GIT_TAG ${REEL_COMMIT})
FetchContent_MakeAvailable(Reel)

add_subdirectory(${reel_SOURCE_DIR}/examples examples)
