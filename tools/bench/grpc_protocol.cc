#include "tools/bench/grpc_protocol.h"

#include <algorithm>
#include <new>
#include <vector>

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel::bench {
namespace {

// It is so large that flow control never holds the server back.
constexpr int32_t kReceiveWindowBytes = 1 << 30;

// A gRPC message starts with a zero byte, for "not compressed", and its big-endian length.
constexpr size_t kGrpcPrefixBytes = 5;

void AppendGrpcPrefix(uint32_t length, std::string& out) {
  out += '\0';
  for (const int shift : {24, 16, 8, 0}) out += static_cast<char>(length >> shift);
}

size_t LengthInGrpcPrefix(std::string_view bytes) {
  size_t length = 0;
  for (size_t i = 1; i < kGrpcPrefixBytes; ++i) {
    length = length << 8 | static_cast<uint8_t>(bytes[i]);
  }
  return length;
}

std::string_view AsText(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

// The header is kept out of HPACK's tables, so that the server parses it afresh for every call.
nghttp2_nv UnindexedHeader(std::string_view name, std::string_view value) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));  // nghttp2 only copies it.
  };
  return {bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NO_INDEX};
}

}  // namespace

// nghttp2 calls these from within Parse and TakeOutput.
struct GrpcProtocol::Callbacks {
  static GrpcProtocol& Self(void* user_data) { return *static_cast<GrpcProtocol*>(user_data); }

  static ssize_t ReadOutgoing(nghttp2_session* /*session*/, int32_t stream, uint8_t* buffer,
                              size_t capacity, uint32_t* flags, nghttp2_data_source* /*source*/,
                              void* user_data) {
    Call* call = Self(user_data).FindCall(stream);
    if (call == nullptr || call->outgoing.empty()) return NGHTTP2_ERR_DEFERRED;
    const size_t size =
        call->outgoing.copy(reinterpret_cast<char*>(buffer), capacity, call->outgoing_taken);
    call->outgoing_taken += size;
    if (call->outgoing_taken == call->outgoing.size()) {
      call->outgoing.clear();
      call->outgoing_taken = 0;
      if (call->has_last_message) *flags |= NGHTTP2_DATA_FLAG_EOF;
    }
    return static_cast<ssize_t>(size);
  }

  static int OnData(nghttp2_session* /*session*/, uint8_t /*flags*/, int32_t stream,
                    const uint8_t* data, size_t size, void* user_data) {
    GrpcProtocol& self = Self(user_data);
    Call* call = self.FindCall(stream);
    if (call == nullptr) return 0;
    call->incoming.append(AsText(data, size));
    std::string_view rest = call->incoming;
    while (rest.size() >= kGrpcPrefixBytes) {
      const size_t length = LengthInGrpcPrefix(rest);
      if (rest.size() < kGrpcPrefixBytes + length) break;
      (*self.on_message_)(stream, rest.substr(kGrpcPrefixBytes, length));
      rest.remove_prefix(kGrpcPrefixBytes + length);
    }
    call->incoming.erase(0, call->incoming.size() - rest.size());
    return 0;
  }

  static int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* frame, const uint8_t* name,
                      size_t name_size, const uint8_t* value, size_t value_size, uint8_t /*flags*/,
                      void* user_data) {
    Call* call = Self(user_data).FindCall(frame->hd.stream_id);
    if (call == nullptr) return 0;
    if (AsText(name, name_size) == "grpc-status") call->grpc_status = AsText(value, value_size);
    if (AsText(name, name_size) == "grpc-message") call->grpc_message = AsText(value, value_size);
    return 0;
  }

  static int OnFrame(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* user_data) {
    GrpcProtocol& self = Self(user_data);
    if (frame->hd.type == NGHTTP2_GOAWAY) {
      self.Fail(AsText(frame->goaway.opaque_data, frame->goaway.opaque_data_len));
    }
    const bool is_trailers =
        frame->hd.type == NGHTTP2_HEADERS && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
    if (!is_trailers) return 0;
    const Call* call = self.FindCall(frame->hd.stream_id);
    if (call != nullptr && call->grpc_status != "0") self.Fail(call->grpc_message);
    self.calls_.erase(frame->hd.stream_id);
    return 0;
  }

  // A call that is still open has had no trailers, so its stream was reset.
  static int OnStreamClosed(nghttp2_session* /*session*/, int32_t stream, uint32_t error,
                            void* user_data) {
    GrpcProtocol& self = Self(user_data);
    if (self.FindCall(stream) != nullptr) self.Fail(nghttp2_http2_strerror(error));
    return 0;
  }
};

GrpcProtocol::GrpcProtocol() {
  nghttp2_session_callbacks* callbacks = nullptr;
  if (nghttp2_session_callbacks_new(&callbacks) != 0) throw std::bad_alloc();
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, Callbacks::OnData);
  nghttp2_session_callbacks_set_on_header_callback(callbacks, Callbacks::OnHeader);
  nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, Callbacks::OnFrame);
  nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, Callbacks::OnStreamClosed);
  nghttp2_session* session = nullptr;
  const int error = nghttp2_session_client_new(&session, callbacks, this);
  nghttp2_session_callbacks_del(callbacks);
  if (error != 0) throw std::bad_alloc();
  session_.reset(session);

  const nghttp2_settings_entry window = {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, kReceiveWindowBytes};
  FailIfError(nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, &window, 1));
  FailIfError(nghttp2_submit_window_update(session, NGHTTP2_FLAG_NONE, /*stream_id=*/0,
                                           kReceiveWindowBytes));
}

uint32_t GrpcProtocol::StartCall(std::string_view route, std::string_view token) {
  std::vector<nghttp2_nv> headers = {UnindexedHeader(":method", "POST"),
                                     UnindexedHeader(":scheme", "http"),
                                     UnindexedHeader(":path", route),
                                     UnindexedHeader(":authority", "localhost"),
                                     UnindexedHeader("content-type", "application/grpc"),
                                     UnindexedHeader("te", "trailers")};
  const std::string authorisation = "Bearer " + std::string(token);
  if (!token.empty()) headers.push_back(UnindexedHeader("authorization", authorisation));

  const nghttp2_data_provider body = {.read_callback = Callbacks::ReadOutgoing};
  const int32_t stream = nghttp2_submit_request(session_.get(), nullptr, headers.data(),
                                                headers.size(), &body, nullptr);
  FailIfError(stream);
  calls_.try_emplace(stream);
  return stream;
}

void GrpcProtocol::Send(uint32_t call, std::string_view message, bool last) {
  Call& state = calls_.at(call);
  AppendGrpcPrefix(message.size(), state.outgoing);
  state.outgoing.append(message);
  state.has_last_message = last;
  // This fails, harmlessly, if nghttp2 was not waiting for data.
  nghttp2_session_resume_data(session_.get(), static_cast<int32_t>(call));
}

absl::Status GrpcProtocol::Parse(std::string_view& bytes, const MessageHandler& on_message) {
  on_message_ = &on_message;
  FailIfError(nghttp2_session_mem_recv(
      session_.get(), reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
  on_message_ = nullptr;
  bytes = {};  // nghttp2 keeps what it needs of a partial frame.
  return status_;
}

absl::StatusOr<std::string> GrpcProtocol::TakeOutput() {
  std::string output;
  while (true) {
    const uint8_t* data = nullptr;
    const ssize_t size = nghttp2_session_mem_send(session_.get(), &data);
    FailIfError(size);
    if (size <= 0) break;
    output.append(AsText(data, size));
  }
  REEL_RETURN_IF_ERROR(status_);
  return output;
}

GrpcProtocol::Call* GrpcProtocol::FindCall(int32_t stream) {
  const auto found = calls_.find(stream);
  return found != calls_.end() ? &found->second : nullptr;
}

void GrpcProtocol::Fail(std::string_view reason) {
  status_.Update(Unavailable("a call has failed: {}", Printable(reason)));
}

void GrpcProtocol::FailIfError(int64_t nghttp2_result) {
  if (nghttp2_result < 0) Fail(nghttp2_strerror(static_cast<int>(nghttp2_result)));
}

}  // namespace reel::bench
