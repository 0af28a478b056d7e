#include "services/grpc/grpc_stream.h"

#include <array>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/remote/http/rpc_format.h"
#include "glib.h"
#include "reel/limits.h"
#include "services/access/proxies.h"

namespace reel {
namespace {

// A message's prefix has a byte that says whether it is compressed, and then its size.
constexpr size_t kPrefixBytes = 5;
// More than any method's name, and than any token that would be taken.
constexpr size_t kMaxKeptHeaderBytes = 2 * kMaxTokenBytes;

nghttp2_nv Header(std::string_view name, std::string_view value) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));  // nghttp2 only copies it.
  };
  return {bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE};
}

std::array<nghttp2_nv, 3> ResponseHeaders(std::string_view status) {
  return {Header(":status", status), Header("content-type", "application/grpc"),
          Header("grpc-accept-encoding", "identity")};
}

std::string PercentEncoded(const std::string& text) {
  constexpr const char* kLeftAlone = R"( !"#$&'()*+,/:;<=>?@[\]^`{|})";
  const std::unique_ptr<char, void (*)(void*)> encoded(
      g_uri_escape_string(text.c_str(), kLeftAlone, /*allow_utf8=*/FALSE), g_free);
  return encoded.get();
}

size_t SizeInPrefix(std::string_view prefix) {
  size_t size = 0;
  for (const char byte : prefix.substr(1, kPrefixBytes - 1)) {
    size = size << 8 | static_cast<uint8_t>(byte);
  }
  return size;
}

}  // namespace

void GrpcStream::OnHeader(std::string_view name, std::string_view value) {
  value = value.substr(0, kMaxKeptHeaderBytes);
  if (name == ":path") {
    headers_.method = value;
  } else if (name == "authorization") {
    if (headers_.authorization.empty()) headers_.authorization = value;
  } else if (name == "content-type") {
    headers_.is_grpc =
        value.starts_with("application/grpc") && !value.starts_with("application/grpc-");
  } else if (IsProxyHeader(name)) {
    headers_.is_from_proxy = true;
  }
}

void GrpcStream::OnData(std::string_view bytes) {
  if (is_finished()) return;
  incoming_.append(bytes);
  unread_bytes_ += bytes.size();
  window_owed_ += bytes.size();
}

// This tells a client that is still sending to stop.
void GrpcStream::OnResponseEnded() {
  if (!request_ended_) {
    nghttp2_submit_rst_stream(session_, NGHTTP2_FLAG_NONE, id_, NGHTTP2_NO_ERROR);
  }
}

void GrpcStream::OnClosed() {
  session_ = nullptr;
  outgoing_.reset();
  DropIncoming();
}

absl::StatusOr<std::optional<std::string_view>> GrpcStream::Read(size_t max_bytes) {
  const std::string_view unread = std::string_view(incoming_).substr(incoming_taken_);
  if (unread.size() >= kPrefixBytes) {
    const size_t size = SizeInPrefix(unread);
    if (unread.front() != 0) return Unimplemented("this service takes no compressed request");
    if (size > max_bytes) {
      return ResourceExhausted("a request may have {} bytes, and this has {}", max_bytes, size);
    }
    if (unread.size() >= kPrefixBytes + size) {
      incoming_taken_ += kPrefixBytes + size;
      return unread.substr(kPrefixBytes, size);
    }
  }
  if (request_ended_ && !unread.empty()) return InvalidArgument("the request is cut off");
  DropTakenMessages();
  if (window_owed_ > 0) nghttp2_session_consume_stream(session_, id_, window_owed_);
  window_owed_ = 0;
  return std::nullopt;
}

void GrpcStream::DropTakenMessages() {
  constexpr size_t kMaxIdleCapacity = 32 << 10;
  incoming_.erase(0, incoming_taken_);
  unread_bytes_ -= incoming_taken_;
  if (incoming_taken_ > 0 && incoming_.capacity() > kMaxIdleCapacity) incoming_.shrink_to_fit();
  incoming_taken_ = 0;
}

void GrpcStream::DropIncoming() {
  incoming_taken_ = incoming_.size();
  DropTakenMessages();
}

void GrpcStream::Write(SharedMessage message) {
  outgoing_ = std::move(message);
  outgoing_taken_ = 0;
  if (headers_sent_) {
    nghttp2_session_resume_data(session_, id_);
    return;
  }
  headers_sent_ = true;
  const std::array headers = ResponseHeaders("200");
  const nghttp2_data_provider provider{.source = {.ptr = this}, .read_callback = ProvideData};
  nghttp2_submit_response(session_, id_, headers.data(), headers.size(), &provider);
}

void GrpcStream::Finish(absl::Status outcome) {
  if (is_finished()) return;
  outcome_ = std::move(outcome);
  DropIncoming();
  if (headers_sent_) {
    nghttp2_session_resume_data(session_, id_);
  } else {
    SubmitOutcome();
  }
}

void GrpcStream::Cancel() {
  nghttp2_submit_rst_stream(session_, NGHTTP2_FLAG_NONE, id_, NGHTTP2_CANCEL);
}

// A call that has sent no message gives its outcome along with its headers.
void GrpcStream::SubmitOutcome() {
  std::vector<nghttp2_nv> fields;
  if (!headers_sent_) {
    const std::array headers = ResponseHeaders(headers_.is_grpc ? "200" : "415");
    fields.assign(headers.begin(), headers.end());
  }
  const std::string code = std::to_string(outcome_->raw_code());  // gRPC's codes are Abseil's.
  const std::string message = outcome_->ok() ? "" : PercentEncoded(Message(*outcome_));
  fields.push_back(Header("grpc-status", code));
  if (!message.empty()) fields.push_back(Header("grpc-message", message));
  if (headers_sent_) {
    nghttp2_submit_trailer(session_, id_, fields.data(), fields.size());
  } else {
    nghttp2_submit_response(session_, id_, fields.data(), fields.size(), /*data_prd=*/nullptr);
  }
}

ssize_t GrpcStream::ProvideData(nghttp2_session* /*session*/, int32_t /*id*/, uint8_t* buffer,
                                size_t capacity, uint32_t* flags, nghttp2_data_source* source,
                                void* /*connection*/) {
  GrpcStream& stream = *static_cast<GrpcStream*>(source->ptr);
  if (!stream.is_writing() && !stream.is_finished()) return NGHTTP2_ERR_DEFERRED;
  const size_t size =
      stream.is_writing() ? stream.TakeOutgoing(reinterpret_cast<char*>(buffer), capacity) : 0;
  if (!stream.is_writing() && stream.is_finished()) {
    *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
    stream.SubmitOutcome();
  }
  return static_cast<ssize_t>(size);
}

size_t GrpcStream::TakeOutgoing(char* buffer, size_t capacity) {
  size_t size = 0;
  if (outgoing_taken_ < kPrefixBytes) {
    const std::string prefix = RpcPartHead(RpcPart::Kind::kMessage, outgoing_->size());
    size = prefix.copy(buffer, capacity, outgoing_taken_);
  }
  if (size < capacity) {
    size += outgoing_->copy(buffer + size, capacity - size, outgoing_taken_ + size - kPrefixBytes);
  }
  outgoing_taken_ += size;
  if (outgoing_taken_ == kPrefixBytes + outgoing_->size()) outgoing_.reset();
  return size;
}

}  // namespace reel
