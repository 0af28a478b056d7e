#include "services/peer/peer_front.h"

#include <algorithm>
#include <map>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/mutex.h"
#include "services/cluster/cluster.h"
#include "services/cluster/wire.h"
#include "services/http/api.h"
#include "services/routes/server_call.h"
#include "services/runtime/task_pool.h"

namespace reel {
namespace {

// A node repeats its request each second while it waits, so this timeout is for a node that has
// gone, or whose viewer has stalled. That viewer can resume from its bookmark.
constexpr std::chrono::seconds kPeerSessionTimeout(30);

class PeerFront;

// One forwarded call. Any thread may call its public methods. The call itself runs on the pool, one
// step at a time.
class PeerSession : public std::enable_shared_from_this<PeerSession> {
 public:
  PeerSession(PeerFront& front, std::string subject, internal::PeerCall request);

  void OnRequest(const internal::PeerAsk& request);
  void Close();

 private:
  void Wake();
  void Run();
  // Gives nothing if the call has no response yet.
  std::optional<internal::PeerTurn> NextResponse();
  absl::Status Start();
  absl::StatusOr<Reply::Part> Poll();

  PeerFront& front_;
  const std::string subject_;
  const internal::PeerCall request_;

  Mutex mutex_;
  std::chrono::steady_clock::time_point requested_at_ ABSL_GUARDED_BY(mutex_);
  bool response_wanted_ ABSL_GUARDED_BY(mutex_) = false;
  uint64_t responses_sent_ ABSL_GUARDED_BY(mutex_) = 0;
  // It is kept until the next is requested, in case it is lost.
  std::string last_response_ ABSL_GUARDED_BY(mutex_);
  bool ended_ ABSL_GUARDED_BY(mutex_) = false;  // The last response has been sent.
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  bool running_ ABSL_GUARDED_BY(mutex_) = false;
  bool woken_ ABSL_GUARDED_BY(mutex_) = false;

  // These come last, so that they are destroyed before the members that Wake uses.
  ServerCall call_;
  // Once the call has ended, this wakes the session, so that it can time out.
  std::unique_ptr<Notifier::Watch> ticks_;
};

class PeerFront {
 public:
  explicit PeerFront(Node& node)
      : node_(node),
        connection_(node.cluster()->call_connection()),
        requests_(connection_.Subscribe(node.cluster()->CallSubject(node.cluster()->config().node),
                                        std::bind_front(&PeerFront::OnMessage, this))) {}

  ~PeerFront() {
    requests_.reset();
    MutexLock lock(mutex_);
    const auto open = std::exchange(sessions_, {});
    lock.unlock();
    for (const auto& [subject, session] : open) session->Close();
  }

  Node& node() { return node_; }
  NatsConnection& connection() { return connection_; }
  TaskPool& pool() { return pool_; }

  void RemoveSession(const std::string& subject) {
    const MutexLock lock(mutex_);
    sessions_.erase(subject);
  }

 private:
  void OnMessage(const NatsConnection::Message& message) {
    internal::PeerAsk request;
    if (!ParseQuietly(message.bytes, request)) return;
    const std::string subject(message.reply);
    const std::shared_ptr<PeerSession> session = FindOrStartSession(subject, request);
    if (request.hang_up()) {
      if (session != nullptr) session->Close();
    } else if (session != nullptr) {
      session->OnRequest(request);
    } else {
      internal::PeerTurn response;
      response.set_turn(request.turn());
      *response.mutable_failure() = ToWire(Unavailable("it has forgotten the call"));
      connection_.Publish(subject, response.SerializeAsString());
    }
  }

  // Gives null if there is no such session, and the request does not say how to start one.
  std::shared_ptr<PeerSession> FindOrStartSession(const std::string& subject,
                                                  const internal::PeerAsk& request) {
    const MutexLock lock(mutex_);
    if (const auto found = sessions_.find(subject); found != sessions_.end()) return found->second;
    if (!request.has_call()) return nullptr;
    auto session = std::make_shared<PeerSession>(*this, subject, request.call());
    sessions_[subject] = session;
    return session;
  }

  Node& node_;
  NatsConnection& connection_;
  Mutex mutex_;
  // By the subject to which their responses go.
  std::map<std::string, std::shared_ptr<PeerSession>> sessions_ ABSL_GUARDED_BY(mutex_);
  TaskPool pool_;
  NatsConnection::Subscription requests_;
};

PeerSession::PeerSession(PeerFront& front, std::string subject, internal::PeerCall request)
    : front_(front),
      subject_(std::move(subject)),
      request_(std::move(request)),
      call_(front.node(), [this] { Wake(); }) {}

void PeerSession::OnRequest(const internal::PeerAsk& request) {
  std::string answer;
  {
    const MutexLock lock(mutex_);
    requested_at_ = std::chrono::steady_clock::now();
    if (request.turn() == responses_sent_ && !ended_) response_wanted_ = true;
    if (response_wanted_) last_response_ = {};
    // A repeated request is always answered, so that the other node knows that this one is alive.
    if (request.again()) {
      internal::PeerTurn nothing_yet;
      nothing_yet.set_waiting(true);
      answer = response_wanted_ ? nothing_yet.SerializeAsString() : last_response_;
    }
  }
  if (!answer.empty()) front_.connection().Publish(subject_, answer);
  Wake();
}

void PeerSession::Close() {
  {
    const MutexLock lock(mutex_);
    closed_ = true;
  }
  Wake();
}

void PeerSession::Wake() {
  const MutexLock lock(mutex_);
  woken_ = true;
  if (running_) return;
  running_ = true;
  front_.pool().Post([self = shared_from_this()] { self->Run(); });
}

void PeerSession::Run() {
  MutexLock lock(mutex_);
  while (woken_) {
    woken_ = false;
    if (closed_ || std::chrono::steady_clock::now() > requested_at_ + kPeerSessionTimeout) {
      lock.unlock();
      call_.Close();
      ticks_.reset();
      front_.RemoveSession(subject_);
      return;  // `running_` stays set, so that it is never posted again.
    }
    if (!response_wanted_) continue;

    lock.unlock();
    std::optional<internal::PeerTurn> response = NextResponse();
    lock.lock();
    if (!response) continue;

    response->set_turn(responses_sent_);
    ++responses_sent_;
    response_wanted_ = false;
    ended_ = response->last();
    const std::string bytes = response->SerializeAsString();
    last_response_ = bytes;
    lock.unlock();
    front_.connection().Publish(subject_, bytes);
    lock.lock();
  }
  running_ = false;
}

std::optional<internal::PeerTurn> PeerSession::NextResponse() {
  const absl::StatusOr<Reply::Part> part = Poll();
  if (part.ok() && part->is_pending()) return std::nullopt;

  internal::PeerTurn response;
  if (part.ok()) {
    response.set_last(part->last);
    if (part->message != nullptr) response.set_message(*part->message);
    call_.reply()->Annotate(response);
  } else {
    response.set_last(true);
    *response.mutable_failure() = ToWire(part.status());
  }
  if (response.last()) {
    call_.Close();
    ticks_ = front_.node().ticker().Listen([this] { Wake(); });
  }
  return response;
}

absl::Status PeerSession::Start() {
  // The node that admitted the caller is the one that checks the token.
  REEL_RETURN_IF_ERROR(call_.Admit(Principal::Trusted(FromWire(request_.grant()))));

  const Node& node = front_.node();
  const uint32_t number = request_.shard();
  if (number >= node.shards() || node.shard(number).store() == nullptr) {
    return Unavailable("its configuration does not give it that shard");
  }
  const Shard& shard = node.shard(number);
  const Shard::Freshness needed =
      request_.lenient() ? Shard::Freshness::kUnconfirmed : Shard::Freshness::kCurrent;
  if (shard.freshness() < needed) {
    REEL_RETURN_IF_ERROR(shard.health());
    return Unavailable("it may be out of date");
  }

  if (request_.route() != kHttpRoute) {
    return call_.Start(request_.route(), request_.request(), number);
  }
  RequestContext& context = call_.OpenContext(call_.grant(), number);
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Reply> reply, AnswerForPeer(context, request_.request()));
  call_.Start(std::move(reply));
  return absl::OkStatus();
}

absl::StatusOr<Reply::Part> PeerSession::Poll() {
  if (call_.reply() == nullptr) REEL_RETURN_IF_ERROR(Start());
  return call_.Poll();
}

}  // namespace

std::shared_ptr<void> ServePeers(Node& node) {
  return node.cluster() != nullptr ? std::make_shared<PeerFront>(node) : nullptr;
}

}  // namespace reel
