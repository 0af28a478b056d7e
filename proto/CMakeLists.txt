# The public messages and services. They are separate targets, so that a game can do without gRPC.
reel_messages(messages
  reel/v1/admin.proto reel/v1/catalog.proto reel/v1/file.proto reel/v1/level.proto
  reel/v1/match.proto reel/v1/read.proto reel/v1/record.proto reel/v1/service.proto)

if(REEL_GRPC)
  set(service ${CMAKE_CURRENT_SOURCE_DIR}/reel/v1/service.proto)
  add_custom_command(
    OUTPUT reel/v1/service.grpc.pb.cc reel/v1/service.grpc.pb.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --grpc_out ${CMAKE_CURRENT_BINARY_DIR}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${service}
    DEPENDS ${service})
  add_library(reel_rpc STATIC reel/v1/service.grpc.pb.cc)
  add_library(Reel::rpc ALIAS reel_rpc)
  target_link_libraries(reel_rpc PUBLIC Reel::messages gRPC::grpc++)
endif()
