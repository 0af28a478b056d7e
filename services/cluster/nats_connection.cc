#include "services/cluster/nats_connection.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "nlohmann/json.hpp"

#include "core/base/repeat.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "nats/nats.h"

namespace reel {
namespace {

constexpr int64_t kNatsRequestTimeoutMs = 1000;
constexpr int64_t kNatsAppendTimeoutMs = 400;
constexpr int64_t kReplicas = 3;
constexpr Duration kReopenCheckInterval(500);

// Owns an object that the NATS library makes.
template <class T, void (*kDestroy)(T*)>
struct NatsOwned {
  NatsOwned() = default;
  NatsOwned(const NatsOwned&) = delete;
  NatsOwned& operator=(const NatsOwned&) = delete;
  ~NatsOwned() { kDestroy(pointer); }

  T* pointer = nullptr;
};

using OwnedInfo = NatsOwned<jsStreamInfo, jsStreamInfo_Destroy>;
using OwnedMessage = NatsOwned<natsMsg, natsMsg_Destroy>;

// Call it right after the call that failed, on the same thread.
absl::Status StatusOfNats(natsStatus status, jsErrCode code = {}) {
  if (status == NATS_OK) return absl::OkStatus();
  if (code == JSStreamNotFoundErr || code == JSNoMessageFoundErr || status == NATS_NOT_FOUND) {
    return NotFound("NATS has no such stream or message");
  }
  // The library's detailed message begins with a place in its source, which ends with this.
  constexpr std::string_view kEndOfPlace = "): ";
  const std::string_view detail = code != jsErrCode{} ? nats_GetLastError(nullptr) : "";
  const size_t place_end = detail.find(kEndOfPlace);
  if (place_end == std::string_view::npos) {
    return Unavailable("NATS: {}", natsStatus_GetText(status));
  }
  return Unavailable("NATS: {}", Printable(detail.substr(place_end + kEndOfPlace.size())));
}

std::string_view BytesOf(natsMsg* message) {
  return {natsMsg_GetData(message), static_cast<size_t>(natsMsg_GetDataLength(message))};
}

int64_t Nanoseconds(double hours) { return std::llround(hours * 3600e9); }

NatsConnection::Message MessageOf(natsMsg* received) {
  const char* reply = natsMsg_GetReply(received);
  NatsConnection::Message message{.subject = natsMsg_GetSubject(received),
                                  .reply = reply != nullptr ? reply : "",
                                  .bytes = BytesOf(received),
                                  .no_responders = natsMsg_IsNoResponders(received)};
  const char* sequence = nullptr;
  if (natsMsgHeader_Get(received, "Nats-Sequence", &sequence) == NATS_OK) {
    std::ignore = absl::SimpleAtoi(sequence, &message.sequence);
  }
  return message;
}

}  // namespace

struct NatsConnection::Options : NatsOwned<natsOptions, natsOptions_Destroy> {};

struct NatsConnection::Connection {
  NatsOwned<natsConnection, natsConnection_Destroy> core;
  NatsOwned<jsCtx, jsCtx_Destroy> jetstream;
};

// One handler, which is subscribed again on each new connection.
class NatsConnection::Subscriber {
 public:
  Subscriber(NatsConnection& owner, std::string subject,
             std::function<void(const Message&)> handler)
      : owner_(owner), subject_(std::move(subject)), handler_(std::move(handler)) {
    const MutexLock lock(owner_.mutex_);
    owner_.subscribers_.insert(this);
    SubscribeOn(*owner_.connection_);
  }

  ~Subscriber() {
    {
      const MutexLock lock(owner_.mutex_);
      owner_.subscribers_.erase(this);
    }
    natsSubscription_Destroy(subscription_);
    MutexLock lock(mutex_);
    finished_.wait(lock, [&] { return unfinished_ == 0; });
  }

  // Requires: the owner's mutex is held.
  void SubscribeOn(const Connection& connection) {
    natsSubscription_Destroy(subscription_);
    subscription_ = nullptr;
    ++unfinished_;
    natsStatus status = natsConnection_Subscribe(&subscription_, connection.core.pointer,
                                                 subject_.c_str(), OnMessage, this);
    if (status == NATS_OK) {
      status = natsSubscription_SetOnCompleteCB(subscription_, OnComplete, this);
    }
    if (status != NATS_OK) --unfinished_;
  }

 private:
  static void OnMessage(natsConnection* /*connection*/, natsSubscription* /*subscription*/,
                        natsMsg* received, void* self) {
    OwnedMessage owned;
    owned.pointer = received;
    auto& subscriber = *static_cast<Subscriber*>(self);
    const MutexLock lock(subscriber.mutex_);
    subscriber.handler_(MessageOf(received));
  }

  static void OnComplete(void* self) {
    auto& subscriber = *static_cast<Subscriber*>(self);
    const MutexLock lock(subscriber.mutex_);
    --subscriber.unfinished_;
    subscriber.finished_.notify_one();
  }

  NatsConnection& owner_;
  const std::string subject_;
  const std::function<void(const Message&)> handler_;
  natsSubscription* subscription_ = nullptr;
  Mutex mutex_;  // Held while the handler runs, since each subscription has a thread.
  std::condition_variable finished_;
  std::atomic<int> unfinished_ = 0;  // Subscriptions whose threads may still call the handler.
};

NatsConnection::NatsConnection(Log log)
    : log_(std::move(log)), options_(std::make_unique<Options>()) {}
NatsConnection::~NatsConnection() = default;

absl::StatusOr<std::unique_ptr<NatsConnection>> NatsConnection::Connect(const ClusterConfig& config,
                                                                        Log log) {
  std::unique_ptr<NatsConnection> nats(new NatsConnection(std::move(log)));
  REEL_RETURN_IF_ERROR(nats->SetOptions(config));
  REEL_RETURN_IF_ERROR(nats->OpenConnection());
  nats->reopening_ = Repeat([self = nats.get()] {
    self->ReopenIfClosed();
    return kReopenCheckInterval;
  });
  return nats;
}

absl::Status NatsConnection::SetOptions(const ClusterConfig& config) {
  REEL_RETURN_IF_ERROR(StatusOfNats(natsOptions_Create(&options_->pointer)));
  natsOptions* options = options_->pointer;
  std::vector<const char*> urls;
  urls.reserve(config.nats.size());
  for (const std::string& url : config.nats) urls.push_back(url.c_str());
  natsOptions_SetServers(options, urls.data(), static_cast<int>(urls.size()));
  natsOptions_SetName(options, (config.name + " " + config.node).c_str());
  // By default it notices a silent server after minutes, and gives up after sixty tries.
  natsOptions_SetPingInterval(options, 1000);
  natsOptions_SetMaxPingsOut(options, 2);
  natsOptions_SetTimeout(options, 1000);
  natsOptions_SetWriteDeadline(options, 2000);
  natsOptions_SetMaxReconnect(options, -1);
  natsOptions_SetReconnectWait(options, 100);
  natsOptions_SetFailRequestsOnDisconnect(options, true);
  natsOptions_SetRetryOnFailedConnect(
      options, true, [](auto... /*connected*/) {}, nullptr);
  natsOptions_SetErrorHandler(
      options, [](auto... /*dropped*/) {}, nullptr);
  natsOptions_SetSendAsap(options, true);
  if (!config.nats_credentials.empty()) {
    natsOptions_SetUserCredentialsFromFiles(options, config.nats_credentials.c_str(), nullptr);
  }
  // The library takes "tls://" for a name like any other, and would send its password in the clear.
  const auto asks_for_tls = [](const std::string& url) { return url.starts_with("tls://"); };
  if (!config.nats_ca.empty() || std::ranges::any_of(config.nats, asks_for_tls)) {
    REEL_RETURN_IF_ERROR(StatusOfNats(natsOptions_SetSecure(options, true)));
  }
  if (config.nats_ca.empty()) return absl::OkStatus();
  if (natsOptions_LoadCATrustedCertificates(options, config.nats_ca.c_str()) != NATS_OK) {
    return InvalidArgument("{}: it cannot be read, or has no certificates", config.nats_ca);
  }
  return absl::OkStatus();
}

absl::Status NatsConnection::OpenConnection() {
  auto connection = std::make_shared<Connection>();
  const natsStatus connected = natsConnection_Connect(&connection->core.pointer, options_->pointer);
  if (connected != NATS_NOT_YET_CONNECTED) REEL_RETURN_IF_ERROR(StatusOfNats(connected));
  jsOptions jetstream_options;
  jsOptions_Init(&jetstream_options);
  jetstream_options.Wait = kNatsRequestTimeoutMs;
  REEL_RETURN_IF_ERROR(StatusOfNats(natsConnection_JetStream(
      &connection->jetstream.pointer, connection->core.pointer, &jetstream_options)));

  const MutexLock lock(mutex_);
  for (Subscriber* subscriber : subscribers_) subscriber->SubscribeOn(*connection);
  connection_.swap(connection);
  return absl::OkStatus();
}

// The library reconnects by itself, but closes for good once a server has refused its login twice.
void NatsConnection::ReopenIfClosed() {
  const std::shared_ptr<Connection> connection = current_connection();
  const natsConnStatus state = natsConnection_Status(connection->core.pointer);
  if (state == NATS_CONN_STATUS_CONNECTED && was_closed_) {
    was_closed_ = false;
    log_({LogEntry::kInfo, "NATS has taken this node back"});
  }
  if (state != NATS_CONN_STATUS_CLOSED) return;
  if (!was_closed_) {
    was_closed_ = true;
    const char* cause = "";
    natsConnection_GetLastError(connection->core.pointer, &cause);
    log_({LogEntry::kError, "NATS has turned this node away", {{"cause", cause}}});
  }
  OpenConnection().IgnoreError();  // If it fails, the closed one stays, so it is tried again.
}

std::shared_ptr<NatsConnection::Connection> NatsConnection::current_connection() const {
  const MutexLock lock(mutex_);
  return connection_;
}

absl::StatusOr<std::shared_ptr<NatsConnection::Connection>> NatsConnection::UsableConnection()
    const {
  std::shared_ptr<Connection> connection = current_connection();
  if (natsConnection_Status(connection->core.pointer) != NATS_CONN_STATUS_CONNECTED) {
    return Unavailable("this node is not connected to NATS");
  }
  if (natsConnection_GetMaxPayload(connection->core.pointer) < kNatsPayloadBytes) {
    return Unavailable("the NATS servers need \"max_payload: {}MB\"", kNatsPayloadBytes >> 20);
  }
  return connection;
}

absl::Status NatsConnection::status() const { return UsableConnection().status(); }

void NatsConnection::Publish(const std::string& subject, std::string_view bytes,
                             const std::string& reply) {
  const absl::StatusOr<std::shared_ptr<Connection>> connection = UsableConnection();
  if (!connection.ok()) return;
  natsConnection* core = (*connection)->core.pointer;
  const auto size = static_cast<int>(bytes.size());
  if (reply.empty()) {
    natsConnection_Publish(core, subject.c_str(), bytes.data(), size);
  } else {
    natsConnection_PublishRequest(core, subject.c_str(), reply.c_str(), bytes.data(), size);
  }
}

NatsConnection::Subscription NatsConnection::Subscribe(
    const std::string& subject, std::function<void(const Message&)> handler) {
  return std::make_shared<Subscriber>(*this, subject, std::move(handler));
}

absl::Status NatsConnection::Append(const Stream& stream, std::string_view bytes) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, UsableConnection());
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MaxWait = kNatsAppendTimeoutMs;
  jsErrCode code{};
  const natsStatus result =
      js_Publish(nullptr, nats->jetstream.pointer, stream.subject.c_str(), bytes.data(),
                 static_cast<int>(bytes.size()), &options, &code);
  return StatusOfNats(result, code);
}

absl::StatusOr<NatsConnection::StreamInfo> NatsConnection::GetStreamInfo(const Stream& stream) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, UsableConnection());
  OwnedInfo info;
  jsErrCode code{};
  const natsStatus result =
      js_GetStreamInfo(&info.pointer, nats->jetstream.pointer, stream.name.c_str(), nullptr, &code);
  REEL_RETURN_IF_ERROR(StatusOfNats(result, code));
  // A replica answers for a stream that has no leader, and it may be behind.
  const jsClusterInfo* group = info.pointer->Cluster;
  if (group == nullptr || group->Leader == nullptr || *group->Leader == '\0') {
    return Unavailable("NATS: the stream has no leader");
  }
  return StreamInfo{
      .first = info.pointer->State.FirstSeq,
      .last = info.pointer->State.LastSeq,
      .as_configured = info.pointer->Config->MaxAge == Nanoseconds(stream.max_age_hours)};
}

absl::StatusOr<std::string> NatsConnection::Get(const Stream& stream, uint64_t sequence) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, UsableConnection());
  OwnedMessage message;
  jsErrCode code{};
  const natsStatus result = js_GetMsg(&message.pointer, nats->jetstream.pointer,
                                      stream.name.c_str(), sequence, nullptr, &code);
  REEL_RETURN_IF_ERROR(StatusOfNats(result, code));
  return std::string(BytesOf(message.pointer));
}

absl::Status NatsConnection::Configure(const Stream& stream, bool exists) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, UsableConnection());
  const char* subject = stream.subject.c_str();
  jsRePublish echo{.Source = subject, .Destination = stream.echo.c_str()};
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = stream.name.c_str();
  config.Subjects = &subject;
  config.SubjectsLen = 1;
  config.Storage = js_FileStorage;
  config.Replicas = kReplicas;
  config.MaxAge = Nanoseconds(stream.max_age_hours);
  config.RePublish = &echo;
  OwnedInfo info;
  jsErrCode code{};
  const auto update_or_add = exists ? js_UpdateStream : js_AddStream;
  const natsStatus result =
      update_or_add(&info.pointer, nats->jetstream.pointer, &config, nullptr, &code);
  return StatusOfNats(result, code);
}

absl::Status NatsConnection::PurgeThrough(const Stream& stream, uint64_t sequence) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, UsableConnection());
  jsOptions options;
  jsOptions_Init(&options);
  options.Stream.Purge.Sequence = sequence + 1;
  jsErrCode code{};
  const natsStatus result =
      js_PurgeStream(nats->jetstream.pointer, stream.name.c_str(), &options, &code);
  return StatusOfNats(result, code);
}

void NatsConnection::RequestMessage(const Stream& stream, uint64_t sequence,
                                    const std::string& reply) {
  Publish("$JS.API.STREAM.MSG.GET." + stream.name, fmt::format(R"({{"seq":{}}})", sequence), reply);
}

std::optional<NatsConnection::StoredMessage> NatsConnection::ParseAnswer(std::string_view answer) {
  nlohmann::json json = nlohmann::json::parse(answer, nullptr, /*allow_exceptions=*/false);
  if (!json.contains("message") || !json["message"].is_object()) return std::nullopt;
  const nlohmann::json& sequence = json["message"]["seq"];
  const nlohmann::json& base64 = json["message"]["data"];
  if (!sequence.is_number_unsigned() || !base64.is_string()) return std::nullopt;
  StoredMessage message{.sequence = sequence.get<uint64_t>()};
  if (!absl::Base64Unescape(base64.get_ref<const std::string&>(), &message.bytes)) {
    return std::nullopt;
  }
  return message;
}

}  // namespace reel
