#include "services/grpc/grpc_connection.h"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "core/base/status.h"

namespace reel {
namespace {

constexpr std::chrono::seconds kAliveCheckInterval(15);
constexpr int32_t kStreamWindowBytes = 1 << 20;
// Each stream has its own window, so this one never holds a client back.
constexpr int32_t kConnectionWindowBytes = 1 << 30;
constexpr size_t kMaxWriteBytes = 64 << 10;
// Most connections are viewers, who send little, so the buffer grows only once it has been filled.
constexpr size_t kLeastReadBytes = 1 << 10;
constexpr size_t kMostReadBytes = 128 << 10;
constexpr int64_t kMaxTokenlessCalls = 256;
// A ping with this payload asks for a receipt. One that checks for life has zeros.
constexpr std::array<uint8_t, 8> kReceiptPing = {1};

std::string_view TextOf(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

bool IsRequestHeaders(const nghttp2_frame& frame) {
  return frame.hd.type == NGHTTP2_HEADERS && frame.headers.cat == NGHTTP2_HCAT_REQUEST;
}

bool BelongsToCall(const nghttp2_frame& frame) {
  return frame.hd.type == NGHTTP2_HEADERS || frame.hd.type == NGHTTP2_DATA;
}

bool EndsStream(const nghttp2_frame& frame) {
  return BelongsToCall(frame) && (frame.hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
}

bool IsReceipt(const nghttp2_frame& frame) {
  return frame.hd.type == NGHTTP2_PING && (frame.hd.flags & NGHTTP2_FLAG_ACK) != 0 &&
         std::ranges::equal(frame.ping.opaque_data, kReceiptPing);
}

}  // namespace

// nghttp2 calls these from within OnRead and Flush.
struct GrpcConnection::Callbacks {
  static GrpcConnection& Self(void* user_data) { return *static_cast<GrpcConnection*>(user_data); }

  static GrpcCall* CallOf(nghttp2_session* session, int32_t stream) {
    return static_cast<GrpcCall*>(nghttp2_session_get_stream_user_data(session, stream));
  }

  static void MarkReady(GrpcCall& call, void* user_data) {
    std::vector<std::shared_ptr<GrpcCall>>& ready = Self(user_data).ready_;
    if (ready.empty() || ready.back().get() != &call) ready.push_back(call.shared_from_this());
  }

  static int OnHeadersBegin(nghttp2_session* session, const nghttp2_frame* frame, void* user_data) {
    if (!IsRequestHeaders(*frame)) return 0;
    GrpcConnection& self = Self(user_data);
    const int32_t stream = frame->hd.stream_id;
    self.calls_[stream] = GrpcCall::Make(self.site_, self.loop_, self, stream);
    return nghttp2_session_set_stream_user_data(session, stream, self.calls_[stream].get());
  }

  static int OnHeader(nghttp2_session* session, const nghttp2_frame* frame, const uint8_t* name,
                      size_t name_size, const uint8_t* value, size_t value_size, uint8_t /*flags*/,
                      void* /*user_data*/) {
    GrpcCall* call = IsRequestHeaders(*frame) ? CallOf(session, frame->hd.stream_id) : nullptr;
    if (call != nullptr) {
      call->stream().OnHeader(TextOf(name, name_size), TextOf(value, value_size));
    }
    return 0;
  }

  static int OnData(nghttp2_session* session, uint8_t /*flags*/, int32_t stream,
                    const uint8_t* data, size_t size, void* user_data) {
    Self(user_data).heard_ = true;
    if (GrpcCall* call = CallOf(session, stream)) {
      call->stream().OnData(TextOf(data, size));
      MarkReady(*call, user_data);
    }
    return nghttp2_session_consume_connection(session, size);
  }

  static int OnFrameReceived(nghttp2_session* session, const nghttp2_frame* frame,
                             void* user_data) {
    Self(user_data).heard_ = true;
    if (IsReceipt(*frame)) Self(user_data).OnReceipt();
    GrpcCall* call = BelongsToCall(*frame) ? CallOf(session, frame->hd.stream_id) : nullptr;
    if (call == nullptr) return 0;
    if (EndsStream(*frame)) call->stream().OnRequestEnded();
    MarkReady(*call, user_data);
    return 0;
  }

  static int OnFrameSent(nghttp2_session* session, const nghttp2_frame* frame, void* user_data) {
    GrpcCall* call = BelongsToCall(*frame) ? CallOf(session, frame->hd.stream_id) : nullptr;
    if (call == nullptr) return 0;
    if (EndsStream(*frame)) call->stream().OnResponseEnded();
    if (!call->stream().is_writing()) MarkReady(*call, user_data);
    return 0;
  }

  static int OnStreamClosed(nghttp2_session* /*session*/, int32_t stream, uint32_t /*error*/,
                            void* user_data) {
    const auto closed = Self(user_data).calls_.extract(stream);
    if (closed.empty()) return 0;
    closed.mapped()->stream().OnClosed();
    Self(user_data).HoldUntilReceived(closed.mapped()->server_call().slot());
    MarkReady(*closed.mapped(), user_data);
    return 0;
  }

  static nghttp2_session* NewSession(GrpcConnection& connection) {
    nghttp2_session_callbacks* callbacks = nullptr;
    nghttp2_option* options = nullptr;
    if (nghttp2_session_callbacks_new(&callbacks) != 0 || nghttp2_option_new(&options) != 0) {
      throw std::bad_alloc();
    }
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, OnHeadersBegin);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, OnHeader);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, OnData);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, OnFrameReceived);
    nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, OnFrameSent);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, OnStreamClosed);
    // A client may send more only once its call has asked for more, in GrpcStream::Read.
    nghttp2_option_set_no_auto_window_update(options, 1);
    nghttp2_option_set_no_closed_streams(options, 1);

    nghttp2_session* session = nullptr;
    const int error = nghttp2_session_server_new2(&session, callbacks, &connection, options);
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
    if (error != 0) throw std::bad_alloc();
    return session;
  }
};

GrpcConnection::GrpcConnection(GrpcSite& site, EventLoop& loop, Tcp::socket socket,
                               asio::ssl::context* tls)
    : site_(site),
      loop_(loop),
      socket_(std::move(socket)),
      read_buffer_(kLeastReadBytes),
      timer_(loop.io()) {
  if (tls != nullptr) tls_ = std::make_unique<asio::ssl::stream<Tcp::socket&>>(socket_, *tls);
  session_.reset(Callbacks::NewSession(*this));
  // With more streams than the node has room for, a client is refused and not left to wait.
  const auto max_streams = static_cast<uint32_t>(site.node.options().config.budget().calls() + 1);
  const auto settings = std::to_array<nghttp2_settings_entry>(
      {{NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, kStreamWindowBytes},
       {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, max_streams}});
  nghttp2_submit_settings(session(), NGHTTP2_FLAG_NONE, settings.data(), settings.size());
  nghttp2_session_set_local_window_size(session(), NGHTTP2_FLAG_NONE, /*stream_id=*/0,
                                        kConnectionWindowBytes);
}

void GrpcConnection::Start() {
  loop_.connections().insert(this);
  CheckAliveLater();
  const auto on_connected = [self = shared_from_this()](AsioError error) {
    self->OnWritten(error);
  };
  if (tls_) {
    tls_->async_handshake(asio::ssl::stream_base::server, on_connected);
  } else {
    on_connected({});
  }
}

void GrpcConnection::Close() {
  AsioError ignored;
  socket_.close(ignored);
  timer_.cancel();
  loop_.connections().erase(this);
  unreceived_calls_.clear();
  for (auto& [stream, call] : std::exchange(calls_, {})) {
    call->stream().OnClosed();
    ready_.push_back(std::move(call));
  }
  RunReadyCalls();
}

// Nothing is read while a write is waiting, so a client that does not read cannot pile up answers.
void GrpcConnection::Read() {
  if (reading_ || !writing_.empty() || !socket_.is_open()) return;
  reading_ = true;
  auto on_read = [self = shared_from_this()](AsioError error, size_t size) {
    self->OnRead(error, size);
  };
  if (tls_) {
    tls_->async_read_some(asio::buffer(read_buffer_), std::move(on_read));
  } else {
    socket_.async_read_some(asio::buffer(read_buffer_), std::move(on_read));
  }
}

void GrpcConnection::OnRead(AsioError error, size_t size) {
  reading_ = false;
  if (error || !socket_.is_open() ||
      nghttp2_session_mem_recv(session(), read_buffer_.data(), size) < 0) {
    Close();
    return;
  }
  if (size == read_buffer_.size()) read_buffer_.resize(std::min(2 * size, kMostReadBytes));
  RunReadyCalls();
  Flush();
  Read();
}

void GrpcConnection::Flush() {
  if (!writing_.empty() || !socket_.is_open()) return;
  ssize_t size = 0;
  do {
    const uint8_t* data = nullptr;
    size = nghttp2_session_mem_send(session(), &data);
    if (size > 0) writing_.append(TextOf(data, size));
  } while (size > 0 && writing_.size() < kMaxWriteBytes);

  if (writing_.empty() || size < 0) {
    const bool is_over =
        nghttp2_session_want_read(session()) == 0 && nghttp2_session_want_write(session()) == 0;
    if (size < 0 || is_over) Close();
    return;
  }
  auto on_written = [self = shared_from_this()](AsioError error, size_t /*size*/) {
    self->OnWritten(error);
  };
  if (tls_) {
    asio::async_write(*tls_, asio::buffer(writing_), std::move(on_written));
  } else {
    asio::async_write(socket_, asio::buffer(writing_), std::move(on_written));
  }
}

void GrpcConnection::OnWritten(AsioError error) {
  std::string().swap(writing_);  // An idle connection keeps no buffer.
  if (error) {
    Close();
    return;
  }
  Read();  // It goes first, since a busy connection would otherwise always be writing.
  RunReadyCalls();
  Flush();
}

void GrpcConnection::RunReadyCalls() {
  for (const std::shared_ptr<GrpcCall>& call : ready_) call->Run();
  ready_.clear();
}

void GrpcConnection::HoldUntilReceived(const Node::CallSlot& slot) {
  if (slot == nullptr || site_.node.serving().ok()) return;
  unreceived_calls_.push_back(slot);
  if (calls_in_receipt_ == 0) AskForReceipt();
}

void GrpcConnection::AskForReceipt() {
  calls_in_receipt_ = std::ssize(unreceived_calls_);
  if (calls_in_receipt_ > 0) nghttp2_submit_ping(session(), NGHTTP2_FLAG_NONE, kReceiptPing.data());
}

void GrpcConnection::OnReceipt() {
  unreceived_calls_.erase(unreceived_calls_.begin(), unreceived_calls_.begin() + calls_in_receipt_);
  AskForReceipt();
}

void GrpcConnection::CheckAliveLater() {
  timer_.expires_after(kAliveCheckInterval);
  timer_.async_wait([this, self = shared_from_this()](AsioError cancelled) {
    if (cancelled || !socket_.is_open()) return;
    const bool is_silent = !std::exchange(heard_, false);
    if (is_silent && pinged_) {
      Close();
      return;
    }
    CheckAliveLater();
    pinged_ = is_silent;
    if (is_silent) nghttp2_submit_ping(session(), NGHTTP2_FLAG_NONE, /*opaque_data=*/nullptr);
    Flush();
  });
}

absl::StatusOr<std::shared_ptr<void>> GrpcConnection::ReserveTokenlessCall() const {
  if (tokenless_calls_.use_count() <= kMaxTokenlessCalls) return tokenless_calls_;
  return ResourceExhausted("a connection may have {} calls open that need no token",
                           kMaxTokenlessCalls);
}

}  // namespace reel
