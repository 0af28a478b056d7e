#include "services/node.h"

#include <condition_variable>

#include "core/match/status.h"

namespace reel {

absl::StatusOr<std::unique_ptr<Node>> Node::Open(const std::filesystem::path& directory,
                                                 NodeOptions options) {
  std::unique_ptr<Node> node(new Node(directory, std::move(options)));
  REEL_RETURN_IF_ERROR(node->keeper_.Open());
  node->committer_.Step();
  if (node->options_.threads) {
    node->committing_ = std::thread(&Node::Commit, node.get());
    node->cleaning_ = std::jthread(std::bind_front(&Node::Clean, node.get()));
  }
  return node;
}

Node::~Node() {
  const std::shared_ptr<Store> store = keeper_.store();
  if (store == nullptr) return;
  cleaning_.request_stop();
  committer_.Stop();
  committing_.joinable() ? committing_.join() : Commit();
  if (options_.reclaim_on_close) {
    cleaning_ = {};
    if (keeper_.store()->Tidy().ok()) keeper_.store()->Reclaim().IgnoreError();
  }
  keeper_.store()->Close();  // It interrupts the janitor.
}

void Node::Step() {
  if (!janitor_.Expire()) janitor_.Reclaim();
  committer_.Step();
  pulse_.Beat(now_ms());
}

void Node::Commit() {
  while (committer_.Wait(Duration(Pulse::kSlotMs))) {
    committer_.Step();
    pulse_.Beat(now_ms());
  }
}

void Node::Clean(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stop.stop_requested()) {
    const bool busy = janitor_.Expire();
    janitor_.Reclaim();
    stopped.wait_for(lock, stop, Duration(busy ? 2 : 500), [] { return false; });
  }
}

absl::StatusOr<Node::Place> Node::Enter(bool anonymous) {
  REEL_RETURN_IF_ERROR(serving());
  const size_t most = options_.config.budget().calls() / (anonymous ? 2 : 1);
  const bool room = ++calls_ <= most;
  metrics_.calls.Increment();
  Place place(this, [](Node* node) {
    node->metrics_.calls.Decrement();
    --node->calls_;
  });
  if (room) return place;
  metrics_.overloads.Increment();
  return ResourceExhausted("the service has memory for {} open calls, and they are all taken",
                           most);
}

void Node::Drain() {
  draining_ = true;
  pulse_.WakeAll();
  for (const auto start = std::chrono::steady_clock::now();
       calls_ > 0 && SecondsSince(start) < options_.config.drain_seconds;)
    std::this_thread::sleep_for(Duration(10));
}

absl::Status Node::serving() const {
  return draining_ ? Unavailable("the service is stopping") : absl::OkStatus();
}

absl::Status Node::health() const { return draining_ ? serving() : keeper_.health(); }

}  // namespace reel
