cmake_minimum_required(VERSION 3.25)
project(ListenServer LANGUAGES C CXX)

find_package(Reel 1.0 REQUIRED COMPONENTS embedded)
add_executable(listen-server listen_server.cc)
target_link_libraries(listen-server PRIVATE Reel::embedded Reel::playback Reel::recorder)
