add_library(reel_quake3_probe MODULE probe.cc)
reel_set_flags(reel_quake3_probe)
target_link_libraries(reel_quake3_probe PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(reel_quake3_probe PROPERTIES PREFIX "")
