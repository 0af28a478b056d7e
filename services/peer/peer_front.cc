#include "services/peer/peer_front.h"

#include <algorithm>
#include <map>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/cluster.h"
#include "services/cluster/wire.h"
#include "services/http/api.h"
#include "services/routes/server_call.h"
#include "services/runtime/task_pool.h"

namespace reel {
namespace {

// A node asks each second while it waits, so this is for one that has gone, or whose viewer has
// stalled. The viewer can go on from its bookmark.
constexpr std::chrono::seconds kForgottenAfter(30);

class PeerFront;

// One call. What it does with its reply, it does on the pool, a step at a time.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(PeerFront& front, std::string subject, internal::PeerCall request);

  void Hear(const internal::PeerAsk& ask);
  void Close();

 private:
  void Wake();
  void Run();
  absl::Status Start();
  absl::StatusOr<Reply::Part> Poll();

  PeerFront& front_;
  const std::string subject_;
  const internal::PeerCall request_;

  std::mutex mutex_;
  std::chrono::steady_clock::time_point asked_;
  bool wanted_ = false;
  uint64_t turns_ = 0;
  std::string last_turn_;  // Until the next is asked for, in case it is lost.
  bool ended_ = false;
  bool closed_ = false;
  bool running_ = false;
  bool woken_ = false;

  ServerCall call_;  // After all that it wakes.
  // Once the call has ended, this wakes the session, so that it is forgotten in time.
  std::unique_ptr<Notifier::Watch> ticks_;
};

class PeerFront {
 public:
  explicit PeerFront(Node& served)
      : node(served),
        bus(node.cluster()->call_bus()),
        asks_(bus.Subscribe(node.cluster()->CallsFor(node.cluster()->config().node),
                            std::bind_front(&PeerFront::Hear, this))) {}

  ~PeerFront() {
    asks_.reset();
    std::unique_lock lock(mutex_);
    const auto open = std::exchange(sessions_, {});
    lock.unlock();
    for (const auto& [subject, session] : open) session->Close();
  }

  void Forget(const std::string& subject) {
    const std::lock_guard lock(mutex_);
    sessions_.erase(subject);
  }

  Node& node;
  NatsConnection& bus;
  TaskPool& pool() { return pool_; }

 private:
  void Hear(const NatsConnection::Message& message) {
    internal::PeerAsk ask;
    if (!ParseQuietly(message.bytes, ask)) return;
    const std::string subject(message.reply);
    std::unique_lock lock(mutex_);
    if (ask.has_call() && !sessions_.contains(subject))
      sessions_[subject] = std::make_shared<Session>(*this, subject, ask.call());
    const auto found = sessions_.find(subject);
    const std::shared_ptr<Session> session = found != sessions_.end() ? found->second : nullptr;
    lock.unlock();
    if (session != nullptr) return ask.hang_up() ? session->Close() : session->Hear(ask);
    if (ask.hang_up()) return;
    internal::PeerTurn turn;
    turn.set_turn(ask.turn());
    *turn.mutable_failure() = ToWire(Unavailable("it has forgotten the call"));
    bus.Publish(subject, turn.SerializeAsString());
  }

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Session>> sessions_;  // By the subject of their turns.
  TaskPool pool_;
  NatsConnection::Subscription asks_;
};

Session::Session(PeerFront& front, std::string subject, internal::PeerCall request)
    : front_(front),
      subject_(std::move(subject)),
      request_(std::move(request)),
      call_(front.node, [this] { Wake(); }) {}

void Session::Hear(const internal::PeerAsk& ask) {
  std::string answer;
  {
    const std::lock_guard lock(mutex_);
    asked_ = std::chrono::steady_clock::now();
    wanted_ = wanted_ || (ask.turn() == turns_ && !ended_);
    if (wanted_) last_turn_ = {};
    internal::PeerTurn nothing_yet;
    nothing_yet.set_waiting(true);
    if (ask.again()) answer = wanted_ ? nothing_yet.SerializeAsString() : last_turn_;
  }
  if (!answer.empty()) front_.bus.Publish(subject_, answer);
  Wake();
}

void Session::Close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  Wake();
}

void Session::Wake() {
  const std::lock_guard lock(mutex_);
  woken_ = true;
  if (!std::exchange(running_, true))
    front_.pool().Post([self = shared_from_this()] { self->Run(); });
}

void Session::Run() {
  std::unique_lock lock(mutex_);
  while (std::exchange(woken_, false)) {
    if (closed_ || std::chrono::steady_clock::now() > asked_ + kForgottenAfter) {
      lock.unlock();
      call_.Close();
      ticks_.reset();
      return front_.Forget(subject_);  // It stays "running", so that it is never posted again.
    }
    if (!wanted_) continue;
    lock.unlock();
    const absl::StatusOr<Reply::Part> polled = Poll();
    const bool ended = !polled.ok() || polled->last;
    const bool ready = ended || !polled->is_pending();
    internal::PeerTurn turn;
    turn.set_last(ended);
    if (!polled.ok()) *turn.mutable_failure() = ToWire(polled.status());
    if (polled.ok() && polled->message != nullptr) turn.set_message(*polled->message);
    if (polled.ok() && ready) call_.reply()->Annotate(turn);
    if (ended) {
      call_.Close();
      ticks_ = front_.node.ticker().Listen([this] { Wake(); });
    }
    lock.lock();
    if (!ready) continue;
    turn.set_turn(turns_++);
    wanted_ = false;
    ended_ = ended;
    const std::string bytes = last_turn_ = turn.SerializeAsString();
    lock.unlock();
    front_.bus.Publish(subject_, bytes);
    lock.lock();
  }
  running_ = false;
}

absl::Status Session::Start() {
  // The node that admitted the caller is the one that checks the token.
  REEL_RETURN_IF_ERROR(call_.Admit(Principal::Trusted(FromWire(request_.grant()))));

  const Node& node = front_.node;
  const uint32_t number = request_.shard();
  if (number >= node.shards() || node.shard(number).store() == nullptr) {
    return Unavailable("its configuration does not give it that shard");
  }
  const Shard& shard = node.shard(number);
  const Shard::Standing needed =
      request_.lenient() ? Shard::Standing::kUnsure : Shard::Standing::kCurrent;
  if (shard.standing() < needed) {
    REEL_RETURN_IF_ERROR(shard.health());
    return Unavailable("it may be out of date");
  }

  if (request_.route() != kHttpRoute)
    return call_.Start(request_.route(), request_.request(), number);
  RequestContext& context = call_.OpenContext(call_.grant(), number);
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Reply> reply, AnswerForPeer(context, request_.request()));
  call_.Start(std::move(reply));
  return absl::OkStatus();
}

absl::StatusOr<Reply::Part> Session::Poll() {
  if (call_.reply() == nullptr) REEL_RETURN_IF_ERROR(Start());
  return call_.Poll();
}

}  // namespace

std::shared_ptr<void> ServePeers(Node& node) {
  return node.cluster() != nullptr ? std::make_shared<PeerFront>(node) : nullptr;
}

}  // namespace reel
