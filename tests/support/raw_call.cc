#include "tests/support/raw_call.h"

#include "grpcpp/create_channel.h"
#include "grpcpp/generic/generic_stub.h"

#include "tests/support/checks.h"

namespace reel::test {

RawReply CallRaw(const std::string& address, std::string_view method, const std::string& request,
                 const std::string& token) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  grpc::GenericStub stub(
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
  grpc::CompletionQueue queue;
  const auto await = [&] {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  };
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kForever);
  if (!token.empty()) context.AddMetadata("authorization", "Bearer " + token);
  const auto call = stub.PrepareCall(&context, std::string(method), &queue);
  call->StartCall(&queue);
  await();
  grpc::Slice slice(request);
  call->WriteLast(grpc::ByteBuffer(&slice, 1), {}, &queue);
  await();

  RawReply reply;
  grpc::ByteBuffer buffer;
  while (true) {
    call->Read(&buffer, &queue);
    if (!await()) break;
    EXPECT_TRUE(buffer.DumpToSingleSlice(&slice).ok());
    reply.messages.emplace_back(slice.begin(), slice.end());
  }
  grpc::Status status;
  call->Finish(&status, &queue);
  await();
  reply.status = {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
  return reply;
}

}  // namespace reel::test
