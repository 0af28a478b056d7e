# The messages and the gRPC services are separate targets, so that a game can use one without gRPC.

set(out ${CMAKE_CURRENT_BINARY_DIR})
set(protoc protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR})
set(protos match file record read catalog admin service store cluster)
list(TRANSFORM protos PREPEND reel/v1/)
list(TRANSFORM protos APPEND .proto OUTPUT_VARIABLE inputs)
list(TRANSFORM inputs PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(TRANSFORM protos APPEND .pb.cc OUTPUT_VARIABLE sources)
list(TRANSFORM protos APPEND .pb.h OUTPUT_VARIABLE headers)

add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND ${protoc} --cpp_out ${out} ${inputs}
  DEPENDS ${inputs})
add_library(reel_messages STATIC ${sources})
add_library(Reel::messages ALIAS reel_messages)
target_include_directories(reel_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(reel_messages PUBLIC protobuf::libprotobuf)

set_target_properties(reel_messages PROPERTIES UNITY_BUILD OFF)  # Generated code is not linted.

if(NOT REEL_GRPC)
  return()
endif()
set(service ${CMAKE_CURRENT_SOURCE_DIR}/reel/v1/service.proto)
add_custom_command(
  OUTPUT reel/v1/service.grpc.pb.cc reel/v1/service.grpc.pb.h
  COMMAND ${protoc} --grpc_out ${out}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${service}
  DEPENDS ${inputs})
add_library(reel_rpc STATIC reel/v1/service.grpc.pb.cc)
add_library(Reel::rpc ALIAS reel_rpc)
target_link_libraries(reel_rpc PUBLIC Reel::messages gRPC::grpc++)
set_target_properties(reel_rpc PROPERTIES UNITY_BUILD OFF)
