#include "services/embedded/local_records.h"

#include <condition_variable>
#include <thread>

#include "core/port/mutex.h"

namespace reel {
namespace {

class LocalChannel final : public RecordChannel {
 public:
  LocalChannel(std::shared_ptr<Node> node, Grant grant)
      : node_(std::move(node)), grant_(std::move(grant)) {}

  ~LocalChannel() override {
    const MutexLock lock(mutex_);
    stopping_ = true;
    changed_.notify_one();
  }

  absl::Status connection_status() const override { return node_->health(); }
  std::string service_name() const override { return node_->directory(); }

 private:
  void OnRecordQueued() override {
    const MutexLock lock(mutex_);
    changed_.notify_one();
  }

  void Run() {
    do {
      RunSession();
    } while (WaitToRetry());
  }

  // Returns false if the channel is stopping.
  bool WaitToRetry() {
    constexpr Duration kRetryInterval(100);
    const auto is_stopping = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return stopping_; };
    MutexLock lock(mutex_);
    return !changed_.wait_for(lock, kRetryInterval, is_stopping);
  }

  // Returns when the store fails, or when the channel is stopping and all is answered.
  void RunSession() {
    const std::unique_ptr<RecordSession> session = node_->NewRecordSession(grant_);
    StartStream();
    int open_requests = 0;
    const auto on_settled = [&] {
      const MutexLock own_lock(mutex_);
      --open_requests;
      changed_.notify_one();
    };

    MutexLock lock(mutex_);
    while (true) {
      if (const std::optional<v1::RecordResponse> response = session->NextResponse()) {
        HandleResponse(*response);
      }
      const bool is_over = session->outcome() || (stopping_ && !has_unanswered());
      if (is_over && open_requests == 0) return;

      if (has_unsent() && session->has_room()) {
        lock.unlock();  // A request that fails at once is settled on this thread.
        const bool is_open = session->HandleRequest(NextRequest().SerializeAsString(), on_settled);
        lock.lock();
        if (is_open) ++open_requests;
      } else {
        changed_.wait(lock);
      }
    }
  }

  const std::shared_ptr<Node> node_;
  const Grant grant_;
  Mutex mutex_;
  std::condition_variable changed_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread thread_{[this] { Run(); }};
};

}  // namespace

std::shared_ptr<RecordChannel> NewLocalRecords(std::shared_ptr<Node> node, Grant grant) {
  return std::make_shared<LocalChannel>(std::move(node), std::move(grant));
}

}  // namespace reel
