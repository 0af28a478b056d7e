#include "services/cluster/nats_connection.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"

#include "core/base/repeat.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "nats/nats.h"

namespace reel {
namespace {

constexpr int64_t kRequestMs = 1000;
constexpr int64_t kAppendMs = 400;
constexpr int64_t kReplicas = 3;
constexpr Duration kBetweenDials(500);

template <class T, void (*kDestroy)(T*)>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { kDestroy(it); }

  T* it = nullptr;
};

using OwnedInfo = Owned<jsStreamInfo, jsStreamInfo_Destroy>;
using OwnedMessage = Owned<natsMsg, natsMsg_Destroy>;

// Right after the call that failed, on its thread.
absl::Status StatusOfNats(natsStatus status, jsErrCode code = {}) {
  if (status == NATS_OK) return absl::OkStatus();
  if (code == JSStreamNotFoundErr || code == JSNoMessageFoundErr || status == NATS_NOT_FOUND)
    return NotFound("NATS has no such stream or message");
  // Its account begins with a place in its source.
  const std::string_view account = code != jsErrCode{} ? nats_GetLastError(nullptr) : "";
  const size_t start = account.find("): ");
  return Unavailable("NATS: {}", start != std::string_view::npos
                                     ? Printable(account.substr(start + 3))
                                     : natsStatus_GetText(status));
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
                                  .unanswered = natsMsg_IsNoResponders(received)};
  if (const char* sequence = nullptr;
      natsMsgHeader_Get(received, "Nats-Sequence", &sequence) == NATS_OK)
    std::ignore = absl::SimpleAtoi(sequence, &message.sequence);
  return message;
}

}  // namespace

struct NatsConnection::Options : Owned<natsOptions, natsOptions_Destroy> {};

struct NatsConnection::Connection {
  Owned<natsConnection, natsConnection_Destroy> core;
  Owned<jsCtx, jsCtx_Destroy> jetstream;
};

// One handler, which is subscribed again on each new connection.
class NatsConnection::Subscriber {
 public:
  Subscriber(NatsConnection& bus, std::string subject, std::function<void(const Message&)> handler)
      : bus_(bus), subject_(std::move(subject)), handler_(std::move(handler)) {
    const std::lock_guard lock(bus_.mutex_);
    bus_.subscribers_.insert(this);
    SubscribeOn(*bus_.connection_);
  }

  ~Subscriber() {
    {
      const std::lock_guard lock(bus_.mutex_);
      bus_.subscribers_.erase(this);
    }
    natsSubscription_Destroy(subscription_);
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [&] { return unfinished_ == 0; });
  }

  // The bus's mutex must be held.
  void SubscribeOn(const Connection& connection) {
    natsSubscription_Destroy(std::exchange(subscription_, nullptr));
    ++unfinished_;
    if (natsConnection_Subscribe(&subscription_, connection.core.it, subject_.c_str(), Hear,
                                 this) != NATS_OK ||
        natsSubscription_SetOnCompleteCB(subscription_, Finish, this) != NATS_OK)
      --unfinished_;
  }

 private:
  static void Hear(natsConnection* /*connection*/, natsSubscription* /*subscription*/,
                   natsMsg* received, void* self) {
    OwnedMessage owned;
    owned.it = received;
    auto& subscriber = *static_cast<Subscriber*>(self);
    const std::lock_guard lock(subscriber.mutex_);
    subscriber.handler_(MessageOf(received));
  }

  static void Finish(void* self) {
    auto& subscriber = *static_cast<Subscriber*>(self);
    const std::lock_guard lock(subscriber.mutex_);
    --subscriber.unfinished_;
    subscriber.finished_.notify_one();
  }

  NatsConnection& bus_;
  const std::string subject_;
  const std::function<void(const Message&)> handler_;
  natsSubscription* subscription_ = nullptr;
  std::mutex mutex_;  // Held while the handler runs, since each subscription has a thread.
  std::condition_variable finished_;
  std::atomic<int> unfinished_ = 0;  // Subscriptions whose threads may still call the handler.
};

NatsConnection::NatsConnection(Log log)
    : log_(std::move(log)), options_(std::make_unique<Options>()) {}
NatsConnection::~NatsConnection() = default;

absl::StatusOr<std::unique_ptr<NatsConnection>> NatsConnection::Connect(const ClusterConfig& config,
                                                                        Log log) {
  std::unique_ptr<NatsConnection> bus(new NatsConnection(std::move(log)));
  REEL_RETURN_IF_ERROR(StatusOfNats(natsOptions_Create(&bus->options_->it)));
  natsOptions* options = bus->options_->it;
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
  if (!config.nats_credentials.empty())
    natsOptions_SetUserCredentialsFromFiles(options, config.nats_credentials.c_str(), nullptr);
  // The library takes "tls://" for a name like any other, and would send its password in the clear.
  const auto asks_for_tls = [](const std::string& url) { return url.starts_with("tls://"); };
  if (!config.nats_ca.empty() || std::ranges::any_of(config.nats, asks_for_tls))
    REEL_RETURN_IF_ERROR(StatusOfNats(natsOptions_SetSecure(options, true)));
  if (!config.nats_ca.empty() &&
      natsOptions_LoadCATrustedCertificates(options, config.nats_ca.c_str()) != NATS_OK)
    return InvalidArgument("{}: it cannot be read, or has no certificates", config.nats_ca);

  REEL_RETURN_IF_ERROR(bus->Dial());
  bus->redialling_ = Repeat([self = bus.get()] {
    self->RedialIfClosed();
    return kBetweenDials;
  });
  return bus;
}

absl::Status NatsConnection::Dial() {
  auto connection = std::make_shared<Connection>();
  const natsStatus connected = natsConnection_Connect(&connection->core.it, options_->it);
  if (connected != NATS_NOT_YET_CONNECTED) REEL_RETURN_IF_ERROR(StatusOfNats(connected));
  jsOptions patience;
  jsOptions_Init(&patience);
  patience.Wait = kRequestMs;
  REEL_RETURN_IF_ERROR(StatusOfNats(
      natsConnection_JetStream(&connection->jetstream.it, connection->core.it, &patience)));

  const std::lock_guard lock(mutex_);
  for (Subscriber* subscriber : subscribers_) subscriber->SubscribeOn(*connection);
  connection_.swap(connection);
  return absl::OkStatus();
}

// The library reconnects by itself, but closes for good once a server has refused its login twice.
void NatsConnection::RedialIfClosed() {
  const natsConnStatus state = natsConnection_Status(connection_->core.it);
  if (state == NATS_CONN_STATUS_CONNECTED && std::exchange(was_closed_, false))
    log_({LogEntry::kInfo, "NATS has taken this node back"});
  if (state != NATS_CONN_STATUS_CLOSED) return;
  if (!std::exchange(was_closed_, true)) {
    const char* cause = "";
    natsConnection_GetLastError(connection_->core.it, &cause);
    log_({LogEntry::kError, "NATS has turned this node away", {{"cause", cause}}});
  }
  Dial().IgnoreError();  // The closed connection stays, so it is tried again.
}

absl::StatusOr<std::shared_ptr<NatsConnection::Connection>> NatsConnection::Connected() const {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Connection> connection = connection_;
  lock.unlock();
  if (natsConnection_Status(connection->core.it) != NATS_CONN_STATUS_CONNECTED)
    return Unavailable("this node is not connected to NATS");
  if (natsConnection_GetMaxPayload(connection->core.it) < kNatsPayloadBytes)
    return Unavailable("the NATS servers need \"max_payload: {}MB\"", kNatsPayloadBytes >> 20);
  return connection;
}

absl::Status NatsConnection::status() const { return Connected().status(); }

void NatsConnection::Publish(const std::string& subject, std::string_view bytes,
                             const std::string& reply) {
  const absl::StatusOr<std::shared_ptr<Connection>> connection = Connected();
  if (!connection.ok()) return;
  natsConnection* core = (*connection)->core.it;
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
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, Connected());
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MaxWait = kAppendMs;
  jsErrCode code{};
  const natsStatus result =
      js_Publish(nullptr, nats->jetstream.it, stream.subject.c_str(), bytes.data(),
                 static_cast<int>(bytes.size()), &options, &code);
  return StatusOfNats(result, code);
}

absl::StatusOr<NatsConnection::Extent> NatsConnection::Measure(const Stream& stream) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, Connected());
  OwnedInfo info;
  jsErrCode code{};
  const natsStatus result =
      js_GetStreamInfo(&info.it, nats->jetstream.it, stream.name.c_str(), nullptr, &code);
  REEL_RETURN_IF_ERROR(StatusOfNats(result, code));
  // A replica answers for a stream that has no leader, and it may be behind.
  const jsClusterInfo* group = info.it->Cluster;
  if (group == nullptr || group->Leader == nullptr || *group->Leader == '\0')
    return Unavailable("NATS: the stream has no leader");
  return Extent{info.it->State.FirstSeq, info.it->State.LastSeq,
                info.it->Config->MaxAge == Nanoseconds(stream.hours)};
}

absl::StatusOr<std::string> NatsConnection::Get(const Stream& stream, uint64_t sequence) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, Connected());
  OwnedMessage message;
  jsErrCode code{};
  const natsStatus result =
      js_GetMsg(&message.it, nats->jetstream.it, stream.name.c_str(), sequence, nullptr, &code);
  REEL_RETURN_IF_ERROR(StatusOfNats(result, code));
  return std::string(BytesOf(message.it));
}

absl::Status NatsConnection::Configure(const Stream& stream, bool exists) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, Connected());
  const char* subject = stream.subject.c_str();
  jsRePublish echo{.Source = subject, .Destination = stream.echo.c_str()};
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = stream.name.c_str();
  config.Subjects = &subject;
  config.SubjectsLen = 1;
  config.Storage = js_FileStorage;
  config.Replicas = kReplicas;
  config.MaxAge = Nanoseconds(stream.hours);
  config.AllowDirect = true;
  config.RePublish = &echo;
  OwnedInfo info;
  jsErrCode code{};
  const natsStatus result = (exists ? js_UpdateStream : js_AddStream)(&info.it, nats->jetstream.it,
                                                                      &config, nullptr, &code);
  return StatusOfNats(result, code);
}

absl::Status NatsConnection::PurgeThrough(const Stream& stream, uint64_t sequence) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Connection> nats, Connected());
  jsOptions options;
  jsOptions_Init(&options);
  options.Stream.Purge.Sequence = sequence + 1;
  jsErrCode code{};
  const natsStatus result =
      js_PurgeStream(nats->jetstream.it, stream.name.c_str(), &options, &code);
  return StatusOfNats(result, code);
}

void NatsConnection::AskFor(const Stream& stream, uint64_t sequence, const std::string& reply) {
  Publish("$JS.API.DIRECT.GET." + stream.name, fmt::format(R"({{"seq":{}}})", sequence), reply);
}

}  // namespace reel
