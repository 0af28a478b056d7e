#include "services/cluster/bus.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <vector>

#include "absl/strings/numbers.h"

#include "core/match/status.h"
#include "core/match/text.h"
#include "nats/nats.h"

namespace reel {
namespace {

constexpr int64_t kRequestMs = 1000;
constexpr int64_t kAppendMs = 400;
constexpr int64_t kReplicas = 3;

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

struct Listener {
  static void Hear(natsConnection* /*connection*/, natsSubscription* /*subscription*/,
                   natsMsg* received, void* self) {
    OwnedMessage owned;
    owned.it = received;
    const char* reply = natsMsg_GetReply(received);
    Bus::Message message{.subject = natsMsg_GetSubject(received),
                         .reply = reply != nullptr ? reply : "",
                         .bytes = BytesOf(received),
                         .unanswered = natsMsg_IsNoResponders(received)};
    if (const char* sequence = nullptr;
        natsMsgHeader_Get(received, "Nats-Sequence", &sequence) == NATS_OK)
      std::ignore = absl::SimpleAtoi(sequence, &message.sequence);
    static_cast<Listener*>(self)->handler(message);
  }

  static void Finish(void* self) {
    std::promise<void> finished = std::move(static_cast<Listener*>(self)->finished);
    finished.set_value();
  }

  ~Listener() {
    natsSubscription_Destroy(subscription);
    if (done.valid()) done.wait();
  }

  std::function<void(const Bus::Message&)> handler;
  natsSubscription* subscription = nullptr;
  std::promise<void> finished;
  std::future<void> done;
};

}  // namespace

struct Bus::Handles {
  Owned<natsConnection, natsConnection_Destroy> connection;
  Owned<jsCtx, jsCtx_Destroy> jetstream;
};

Bus::Bus() : nats_(std::make_unique<Handles>()) {}
Bus::~Bus() = default;

absl::StatusOr<std::unique_ptr<Bus>> Bus::Connect(const ClusterConfig& config) {
  Owned<natsOptions, natsOptions_Destroy> owned;
  REEL_RETURN_IF_ERROR(StatusOfNats(natsOptions_Create(&owned.it)));
  natsOptions* options = owned.it;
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

  std::unique_ptr<Bus> bus(new Bus);
  const natsStatus connected = natsConnection_Connect(&bus->nats_->connection.it, options);
  if (connected != NATS_NOT_YET_CONNECTED) REEL_RETURN_IF_ERROR(StatusOfNats(connected));
  jsOptions patience;
  jsOptions_Init(&patience);
  patience.Wait = kRequestMs;
  REEL_RETURN_IF_ERROR(StatusOfNats(
      natsConnection_JetStream(&bus->nats_->jetstream.it, bus->nats_->connection.it, &patience)));
  return bus;
}

absl::Status Bus::status() const {
  if (natsConnection_Status(nats_->connection.it) != NATS_CONN_STATUS_CONNECTED)
    return Unavailable("this node is not connected to NATS");
  if (natsConnection_GetMaxPayload(nats_->connection.it) < kPayloadBytes)
    return Unavailable("the NATS servers need \"max_payload: {}MB\"", kPayloadBytes >> 20);
  return absl::OkStatus();
}

void Bus::Publish(const std::string& subject, std::string_view bytes, const std::string& reply) {
  if (!status().ok()) return;
  const auto size = static_cast<int>(bytes.size());
  reply.empty() ? natsConnection_Publish(nats_->connection.it, subject.c_str(), bytes.data(), size)
                : natsConnection_PublishRequest(nats_->connection.it, subject.c_str(),
                                                reply.c_str(), bytes.data(), size);
}

Bus::Subscription Bus::Subscribe(const std::string& subject,
                                 std::function<void(const Message&)> handler) {
  const auto listener = std::make_shared<Listener>();
  listener->handler = std::move(handler);
  if (natsConnection_Subscribe(&listener->subscription, nats_->connection.it, subject.c_str(),
                               Listener::Hear, listener.get()) == NATS_OK &&
      natsSubscription_SetOnCompleteCB(listener->subscription, Listener::Finish, listener.get()) ==
          NATS_OK)
    listener->done = listener->finished.get_future();
  return listener;
}

absl::Status Bus::Append(const Stream& stream, std::string_view bytes) {
  REEL_RETURN_IF_ERROR(status());
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MaxWait = kAppendMs;
  jsErrCode code{};
  const natsStatus result =
      js_Publish(nullptr, nats_->jetstream.it, stream.subject.c_str(), bytes.data(),
                 static_cast<int>(bytes.size()), &options, &code);
  return StatusOfNats(result, code);
}

absl::StatusOr<Bus::Extent> Bus::Measure(const Stream& stream) {
  REEL_RETURN_IF_ERROR(status());
  OwnedInfo info;
  jsErrCode code{};
  const natsStatus result =
      js_GetStreamInfo(&info.it, nats_->jetstream.it, stream.name.c_str(), nullptr, &code);
  REEL_RETURN_IF_ERROR(StatusOfNats(result, code));
  // A replica answers for a stream that has no leader, and it may be behind.
  const jsClusterInfo* group = info.it->Cluster;
  if (group == nullptr || group->Leader == nullptr || *group->Leader == '\0')
    return Unavailable("NATS: the stream has no leader");
  return Extent{info.it->State.FirstSeq, info.it->State.LastSeq,
                info.it->Config->MaxAge == Nanoseconds(stream.hours)};
}

absl::StatusOr<std::string> Bus::Get(const Stream& stream, uint64_t sequence) {
  OwnedMessage message;
  jsErrCode code{};
  const natsStatus result =
      js_GetMsg(&message.it, nats_->jetstream.it, stream.name.c_str(), sequence, nullptr, &code);
  REEL_RETURN_IF_ERROR(StatusOfNats(result, code));
  return std::string(BytesOf(message.it));
}

absl::Status Bus::Configure(const Stream& stream, bool exists) {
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
  const natsStatus result = (exists ? js_UpdateStream : js_AddStream)(&info.it, nats_->jetstream.it,
                                                                      &config, nullptr, &code);
  return StatusOfNats(result, code);
}

void Bus::AskFor(const Stream& stream, uint64_t sequence, const std::string& reply) {
  Publish("$JS.API.DIRECT.GET." + stream.name, fmt::format(R"({{"seq":{}}})", sequence), reply);
}

}  // namespace reel
