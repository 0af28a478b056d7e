#include "reel/embedded.h"

#include <atomic>
#include <condition_variable>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/exit_hook.h"
#include "core/port/mutex.h"
#include "core/remote/transport.h"
#include "services/embedded/local_records.h"
#include "services/routes/server_call.h"

namespace reel {
namespace {

// Whoever can open the store's files has no need of a token.
const Grant& Owner() {
  static const Grant owner{.scope = Scope::kAdmin};
  return owner;
}

class NodeCall final : public ClientCall {
 public:
  NodeCall(std::shared_ptr<Node> node, std::string_view route, std::string request,
           Deadline deadline)
      : node_(std::move(node)), route_(route), request_(std::move(request)), deadline_(deadline) {}

  absl::StatusOr<bool> Receive(google::protobuf::MessageLite& message) override {
    if (ended_) return false;
    if (call_.reply() == nullptr) {
      REEL_RETURN_IF_ERROR(call_.Admit(Principal::Trusted(Owner())));
      REEL_RETURN_IF_ERROR(call_.Start(route_, request_));
    }
    REEL_ASSIGN_OR_RETURN(const Reply::Part part, WaitForPart());
    ended_ = part.last;
    if (ended_) call_.Close();
    if (part.message == nullptr) return false;
    return ParseQuietly(*part.message, message);
  }

  void Cancel() override {
    cancelled_ = true;
    Wake();
  }

 private:
  absl::StatusOr<Reply::Part> WaitForPart() {
    while (!cancelled_) {
      REEL_ASSIGN_OR_RETURN(Reply::Part part, call_.Poll());
      if (!part.is_pending()) return part;
      if (!WaitUntilWoken()) return absl::DeadlineExceededError("time ran out");
    }
    return absl::CancelledError("the read was cancelled");
  }

  void Wake() {
    const MutexLock lock(mutex_);
    woken_ = true;
    changed_.notify_one();
  }

  // Gives false if the deadline comes first.
  bool WaitUntilWoken() {
    const auto is_woken = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return woken_; };
    MutexLock lock(mutex_);
    if (!changed_.wait_until(lock, deadline_, is_woken)) return false;
    woken_ = false;
    return true;
  }

  const std::shared_ptr<Node> node_;
  const std::string_view route_;
  const std::string request_;
  const Deadline deadline_;
  bool ended_ = false;
  std::atomic<bool> cancelled_ = false;
  Mutex mutex_;
  std::condition_variable changed_;
  bool woken_ ABSL_GUARDED_BY(mutex_) = false;
  // It is declared last, so that it is destroyed before the members that Wake uses.
  ServerCall call_{*node_, [this] { Wake(); }};
};

class NodeTransport final : public Transport, public std::enable_shared_from_this<NodeTransport> {
 public:
  explicit NodeTransport(std::shared_ptr<Node> node) : node_(std::move(node)) {}

  std::unique_ptr<ClientCall> Call(std::string_view route, std::string request,
                                   Deadline deadline) override {
    return std::make_unique<NodeCall>(node_, route, std::move(request), deadline);
  }

  std::shared_ptr<RecordChannel> Records() override { return records_; }
  std::shared_ptr<Transport> WithTokens(TokenSource /*tokens*/) override {
    return shared_from_this();
  }

 private:
  const std::shared_ptr<Node> node_;
  const std::shared_ptr<RecordChannel> records_ = NewLocalRecords(node_, Owner());
};

// RocksDB's own statics are destroyed before a global that was made earlier, so a store that is
// still open at exit is closed ahead of them.
struct EmbeddedNode {
  explicit EmbeddedNode(std::unique_ptr<Node> opened) : node(std::move(opened)) {}

  const std::unique_ptr<Node> node;
  const ExitHook close_at_exit{ExitHook::Stage::kCloseStore, [this] { node->Close(); }};
};

}  // namespace

std::unique_ptr<Service> NewLocalService(std::shared_ptr<Node> node) {
  return NewService(std::make_shared<NodeTransport>(std::move(node)),
                    {.call = Duration::max(), .outage = Duration(0)});
}

absl::StatusOr<std::unique_ptr<Service>> OpenStore(const std::filesystem::path& directory,
                                                   const StoreOptions& options) {
  NodeOptions settings{.create = options.create, .archives = false, .reclaim_on_close = true};
  if (!options.config.empty()) {
    REEL_ASSIGN_OR_RETURN(const Config config, LoadConfig(options.config));
    settings.config.archive = config.archive;
    settings.config.erasures = config.erasures;
    settings.config.http.public_url = config.http.public_url;
  }
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Node> node, Node::Open(directory, std::move(settings)));
  const auto owner = std::make_shared<EmbeddedNode>(std::move(node));
  return NewLocalService({owner, owner->node.get()});
}

}  // namespace reel
