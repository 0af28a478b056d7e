// gRPC's protocol on one HTTP/2 stream: headers, messages that each follow their length, and
// trailers that give the outcome. nghttp2 does all that is beneath it.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "nghttp2/nghttp2.h"
#include "services/node/feed.h"

namespace reel {

// For its connection's thread. Whatever it queues is sent when the connection is next flushed.
class GrpcStream {
 public:
  struct RequestHeaders {
    std::string method;  // As in "/reel.v1.Playback/Read".
    std::string authorization;
    bool is_grpc = false;  // By its content type.
    bool is_from_proxy = false;
  };

  // `unread_bytes` is a total that it shares with other streams, of what they hold of requests.
  GrpcStream(nghttp2_session* session, int32_t id, std::atomic<size_t>& unread_bytes)
      : session_(session), id_(id), unread_bytes_(unread_bytes) {}
  GrpcStream(const GrpcStream&) = delete;
  GrpcStream& operator=(const GrpcStream&) = delete;
  ~GrpcStream() { DropIncoming(); }

  // These are for the connection.

  void OnHeader(std::string_view name, std::string_view value);
  void OnData(std::string_view bytes);
  void OnRequestEnded() { request_ended_ = true; }
  void OnResponseEnded();
  void OnClosed();

  // The rest is for the call. Requires, for whatever reads or writes: is_open().

  const RequestHeaders& headers() const { return headers_; }
  bool is_open() const { return session_ != nullptr; }

  // Gives the next message if it has come, and otherwise lets the client send more. The message is
  // valid until the next Read, Finish or DropTakenMessages.
  absl::StatusOr<std::optional<std::string_view>> Read(size_t max_bytes);
  bool has_read_all() const { return request_ended_ && incoming_taken_ == incoming_.size(); }
  void DropTakenMessages();
  size_t buffered_bytes() const { return incoming_.size(); }

  // Requires: it is neither writing nor finished.
  void Write(SharedMessage message);
  bool is_writing() const { return outgoing_ != nullptr; }
  // The outcome follows the message that is being written. Only the first call has any effect.
  void Finish(absl::Status outcome);
  const std::optional<absl::Status>& outcome() const {
    return outcome_;
  }  // What it was finished with.
  bool is_finished() const { return outcome_.has_value(); }
  // Ends the stream at once, with no outcome.
  void Cancel();

 private:
  static ssize_t ProvideData(nghttp2_session* session, int32_t id, uint8_t* buffer, size_t capacity,
                             uint32_t* flags, nghttp2_data_source* source, void* connection);

  size_t TakeOutgoing(char* buffer, size_t capacity);
  void SubmitOutcome();
  void DropIncoming();

  nghttp2_session* session_;  // Null once it is closed.
  const int32_t id_;
  RequestHeaders headers_;

  std::atomic<size_t>& unread_bytes_;
  std::string incoming_;
  size_t incoming_taken_ = 0;  // How much of it Read has given out.
  size_t window_owed_ = 0;     // What has come since the client was last allowed more.
  bool request_ended_ = false;

  bool headers_sent_ = false;
  SharedMessage outgoing_;
  size_t outgoing_taken_ = 0;  // How much of it, with its prefix, nghttp2 has had.
  std::optional<absl::Status> outcome_;
};

}  // namespace reel
