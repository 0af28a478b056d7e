#include "services/embedded/local_records.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/remote/outbox.h"
#include "services/ingest/record_session.h"

namespace reel {
namespace {

class LocalRecords final : public RecordChannel {
 public:
  LocalRecords(std::shared_ptr<Node> node, Grant grant)
      : node_(std::move(node)), grant_(std::move(grant)) {}

  ~LocalRecords() override {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    changed_.notify_one();
  }

  void Send(SharedRecord record, Settled settled) override {
    const std::lock_guard lock(mutex_);
    outbox_.Add(std::move(record), std::move(settled));
    changed_.notify_one();
  }

  absl::Status trouble() const override { return node_->health(); }
  std::string service_name() const override { return node_->directory(); }

 private:
  void Run() {
    constexpr Duration kRetry(100);
    std::unique_lock lock(mutex_);
    do {
      Converse(lock);
    } while (!changed_.wait_for(lock, kRetry, [&] { return stopping_; }));
  }

  // Until the store fails, or the channel is stopping and all is settled.
  void Converse(std::unique_lock<std::mutex>& lock) {
    RecordSession session(*node_, grant_);
    outbox_.Restart();
    int unwoken = 0;
    const auto wake = [&] {
      const std::lock_guard woken(mutex_);
      --unwoken;
      changed_.notify_one();
    };
    while (true) {
      if (const std::optional<v1::RecordResponse> response = session.NextResponse())
        outbox_.Settle(*response);
      if (unwoken == 0 && (session.outcome() || (stopping_ && outbox_.empty()))) return;
      if (outbox_.has_unsent() && session.has_room()) {
        v1::RecordRequest request = outbox_.NextRequest();
        const size_t bytes = request.ByteSizeLong();
        ++unwoken;
        session.Take(std::move(request), bytes, wake);
      } else {
        changed_.wait(lock);
      }
    }
  }

  const std::shared_ptr<Node> node_;
  const Grant grant_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Outbox outbox_;
  bool stopping_ = false;
  std::jthread thread_{[this] { Run(); }};
};

}  // namespace

std::shared_ptr<RecordChannel> NewLocalRecords(std::shared_ptr<Node> node, Grant grant) {
  return std::make_shared<LocalRecords>(std::move(node), std::move(grant));
}

}  // namespace reel
