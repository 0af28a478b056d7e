# What `cmake --install` and `cpack` give. Each component is one .deb.
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Reel)

# A set of libraries that find_package(Reel) loads together, with their public headers.
function(reel_export set)
  foreach(name IN LISTS ARGN)
    set_target_properties(reel_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS reel_${name} EXPORT ${set}
      ARCHIVE COMPONENT dev
      LIBRARY COMPONENT library NAMELINK_COMPONENT dev)
    get_target_property(folder reel_${name} SOURCE_DIR)
    if(EXISTS ${folder}/include)
      install(DIRECTORY ${folder}/include/ TYPE INCLUDE COMPONENT dev)
    endif()
  endforeach()
  install(EXPORT ${set} NAMESPACE Reel:: DESTINATION ${config_dir} COMPONENT dev)
endfunction()

function(reel_pkg_config name)
  file(RELATIVE_PATH to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT dev)
endfunction()

reel_export(c c)
reel_export(core base codec file messages model playback port query recorder remote)
reel_pkg_config(reel)
reel_pkg_config(reel-core)
set(client_parts client http_client)
if(REEL_GRPC)
  list(APPEND client_parts grpc_client rpc)
  set(client_requires grpc++)
  set(client_libs "-lreel_grpc_client -lreel_rpc")
endif()
if(REEL_CURL)
  string(APPEND client_requires " libcurl")
endif()
reel_export(client ${client_parts})
reel_pkg_config(reel-client)

write_basic_package_version_file(ReelConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(ReelConfig.cmake.in ReelConfig.cmake @ONLY)
install(
  FILES ../cmake/dependencies.cmake ${CMAKE_CURRENT_BINARY_DIR}/ReelConfig.cmake
        ${CMAKE_CURRENT_BINARY_DIR}/ReelConfigVersion.cmake
  DESTINATION ${config_dir} COMPONENT dev)
install(DIRECTORY ../bindings/csharp ../examples ../proto/reel
  DESTINATION ${CMAKE_INSTALL_DATADIR}/reel COMPONENT dev)

if(NOT REEL_PROGRAMS)
  return()
endif()

reel_export(embedded
  access archive background cluster config db embedded ingest internal_messages level node read
  repair routes runtime store)
install(TARGETS reel reeld COMPONENT service)
install(TARGETS arena COMPONENT arena)
install(FILES ../CHANGELOG.md ../README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/reel COMPONENT service)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/reel COMPONENT service)
foreach(program_and_component "reel;service" "reeld;service" "arena;arena")
  list(POP_FRONT program_and_component program component)
  install(FILES completion.bash RENAME ${program}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT ${component})
endforeach()
# These lie outside any prefix, so only the package has them.
install(FILES reeld.service DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)
install(FILES reeld.toml DESTINATION /etc/reel COMPONENT service EXCLUDE_FROM_ALL)
install(FILES reeld.default RENAME reeld DESTINATION /etc/default COMPONENT service EXCLUDE_FROM_ALL)

if(TARGET reel_quake3_module)
  # Debian's engine looks for a game in a folder named after its archive, before the usual place.
  # Its openarena-server leaves those free, so the module is loaded with nothing else changed.
  set(server lib/openarena-server)
  install(TARGETS reel_quake3_module DESTINATION ${server}/baseoa/pak6-patch088 COMPONENT openarena)
  file(CREATE_LINK ../../baseoa/pak6-patch088/qagamex86_64.so ${CMAKE_CURRENT_BINARY_DIR}/qagamex86_64.so SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/qagamex86_64.so
    DESTINATION ${server}/missionpack/mp-pak0 COMPONENT openarena)
  set_target_properties(reel-to-dm71 PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
  install(TARGETS reel-to-dm71 COMPONENT openarena)
  install(FILES ../docs/openarena.md ../docs/openarena-kill-cam.jpg
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/reel-openarena COMPONENT openarena)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Reel" CACHE STRING "The maintainer that the packages name")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_SERVICE_PACKAGE_NAME reel)
set(CPACK_DEBIAN_SERVICE_DESCRIPTION "The service, reeld, and its command line, reel.")
set(CPACK_DEBIAN_SERVICE_PACKAGE_RECOMMENDS "ffmpeg, fonts-dejavu-core, fonts-noto-cjk, fonts-noto-core")
set(CPACK_DEBIAN_SERVICE_PACKAGE_CONTROL_EXTRA
  ${CMAKE_CURRENT_SOURCE_DIR}/debian/conffiles ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
set(CPACK_DEBIAN_ARENA_PACKAGE_NAME reel-arena)
set(CPACK_DEBIAN_ARENA_DESCRIPTION "Arena, a small shooter that shows how a game uses Reel.")
set(CPACK_DEBIAN_ARENA_PACKAGE_RECOMMENDS "ffmpeg, fonts-dejavu-core, libgl1-mesa-dri")
set(CPACK_DEBIAN_OPENARENA_PACKAGE_NAME reel-openarena)
set(CPACK_DEBIAN_OPENARENA_DESCRIPTION "Kill cams and replays for an OpenArena server.")
set(CPACK_DEBIAN_OPENARENA_PACKAGE_DEPENDS "libreel${PROJECT_VERSION_MAJOR} (>= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_OPENARENA_PACKAGE_ENHANCES openarena-server)
set(CPACK_DEBIAN_OPENARENA_PACKAGE_SUGGESTS reel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libreel${PROJECT_VERSION_MAJOR})
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The shared library of the C API.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_DEV_PACKAGE_NAME libreel-dev)
set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers, the C++ libraries, the C# binding and examples.")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
  "libreel${PROJECT_VERSION_MAJOR} (= ${PROJECT_VERSION}), libabsl-dev, libcurl4-openssl-dev, libfmt-dev, \
libgrpc++-dev, libprotobuf-dev, libxxhash-dev, libzstd-dev, pkg-config, protobuf-compiler-grpc")
set(CPACK_DEBIAN_DEV_PACKAGE_SUGGESTS
  "libcpp-jwt-dev, libglib2.0-dev, libglm-dev, libnats-dev, libpugixml-dev, librocksdb-dev, \
libtinygltf-dev, libtomlplusplus-dev, nlohmann-json3-dev, prometheus-cpp-dev")
include(CPack)
