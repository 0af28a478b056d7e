// A gRPC client's side of one connection. nghttp2 does the framing, HPACK and flow control.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "nghttp2/nghttp2.h"
#include "tools/bench/protocols.h"

namespace reel::bench {

// A call that ends with any status but OK fails the whole connection, as Parse then reports.
class GrpcProtocol final : public ClientProtocol {
 public:
  static constexpr uint32_t kFirstCall = 1;

  GrpcProtocol();
  GrpcProtocol(const GrpcProtocol&) = delete;
  GrpcProtocol& operator=(const GrpcProtocol&) = delete;

  // Gives the call's id. An empty token is not sent.
  uint32_t StartCall(std::string_view route, std::string_view token);
  // Queues a message, which goes as flow control allows. Requires: the call has not ended.
  void Send(uint32_t call, std::string_view message, bool last);
  size_t open_calls() const { return calls_.size(); }

  absl::Status Parse(std::string_view& bytes, const MessageHandler& on_message) override;
  absl::StatusOr<std::string> TakeOutput() override;

 private:
  struct Callbacks;

  struct Call {
    std::string outgoing;
    size_t outgoing_taken = 0;  // How much of `outgoing` nghttp2 has had.
    bool has_last_message = false;
    std::string incoming;  // The start of a message that has not all arrived.
    std::string grpc_status;
    std::string grpc_message;
  };

  Call* FindCall(int32_t stream);  // Null once the call has ended.
  void Fail(std::string_view reason);
  void FailIfError(int64_t nghttp2_result);

  std::map<uint32_t, Call> calls_;
  absl::Status status_;
  const MessageHandler* on_message_ = nullptr;  // Set only during Parse.
  std::unique_ptr<nghttp2_session, void (*)(nghttp2_session*)> session_{nullptr,
                                                                        nghttp2_session_del};
};

}  // namespace reel::bench
