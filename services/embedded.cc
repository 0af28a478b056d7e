#include "reel/embedded.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include "core/match/catalog_service.h"
#include "core/match/highlights.h"
#include "core/match/record_sink.h"
#include "core/match/response_stream.h"
#include "core/match/status.h"
#include "services/node.h"

namespace reel {
namespace {

using Clock = std::chrono::steady_clock;

class NodeChannel final : public RecordChannel {
 public:
  explicit NodeChannel(std::shared_ptr<Node> node) : node_(std::move(node)) {}

  void Send(v1::Record record, Settled settled) override {
    std::vector<v1::Record> records;
    records.push_back(std::move(record));
    node_->Submit(std::move(records), [settled = std::move(settled)](const auto& verdicts) {
      settled(verdicts.ok() ? verdicts->front() : verdicts.status());
    });
  }

 private:
  std::shared_ptr<Node> node_;
};

// Lets one thread sleep until a match is worth polling again, which at first it is.
class Alarm {
 public:
  explicit Alarm(std::optional<Duration> timeout) {
    if (timeout) deadline_ = Clock::now() + *timeout;
  }

  void Ring() {
    const std::lock_guard lock(mutex_);
    rung_ = true;
    changed_.notify_one();
  }

  // Gives false once time has run out.
  bool Await() {
    std::unique_lock lock(mutex_);
    return changed_.wait_until(lock, deadline_, [&] { return std::exchange(rung_, false); });
  }

 private:
  Clock::time_point deadline_ = Clock::time_point::max();
  std::mutex mutex_;
  std::condition_variable changed_;
  bool rung_ = true;
};

class NodeStream final : public ResponseStream {
 public:
  NodeStream(std::shared_ptr<Node> node, ClipRequest request, std::optional<Duration> timeout)
      : node_(std::move(node)), request_(std::move(request)), alarm_(timeout) {}

  void Cancel() override {
    cancelled_ = true;
    alarm_.Ring();
  }

 private:
  absl::StatusOr<bool> Receive(v1::ReadResponse& response) override {
    if (!reading_) {
      REEL_ASSIGN_OR_RETURN(reading_, node_->Read(request_, [this] { alarm_.Ring(); }));
    }
    while (!cancelled_) {
      if (!alarm_.Await()) return ClipTimedOut();
      if (cancelled_) break;
      REEL_ASSIGN_OR_RETURN(const Cursor::Progress progress, reading_->cursor.Poll(response));
      if (progress == Cursor::Progress::kWaiting) continue;
      alarm_.Ring();
      return progress == Cursor::Progress::kResponse;
    }
    return absl::CancelledError("the read was cancelled");
  }

  std::shared_ptr<Node> node_;
  ClipRequest request_;
  Alarm alarm_;
  std::atomic<bool> cancelled_ = false;
  std::optional<Reading> reading_;  // Last, so that its watch ends before what it wakes.
};

class EmbeddedService final : public CatalogService {
 public:
  explicit EmbeddedService(std::shared_ptr<Node> node) : node_(std::move(node)) {}

  std::unique_ptr<ChunkStream> Read(const ReadRequest& request) override {
    return std::make_unique<NodeStream>(node_, request, request.timeout);
  }
  std::unique_ptr<ChunkStream> KillCam(const KillCamRequest& request) override {
    return std::make_unique<NodeStream>(node_, request, request.timeout);
  }
  std::unique_ptr<ChunkSink> NewSink() override {
    return NewRecordSink(std::make_shared<NodeChannel>(node_));
  }

 private:
  absl::StatusOr<v1::MatchInfo> Ask(const v1::GetMatchRequest& request) override {
    return node_->store().GetMatch(request);
  }
  absl::StatusOr<v1::ListMatchesResponse> Ask(const v1::ListMatchesRequest& request) override {
    return node_->store().ListMatches(request);
  }
  absl::StatusOr<v1::ListEventsResponse> Ask(const v1::ListEventsRequest& request) override {
    return node_->store().ListEvents(request);
  }
  absl::StatusOr<v1::ListHighlightsResponse> Ask(const v1::ListHighlightsRequest& request,
                                                 Duration timeout) override {
    Alarm alarm(timeout);
    const Watchers::Watch watch = node_->Watch(request.match(), [&] { alarm.Ring(); });
    while (alarm.Await()) {
      REEL_ASSIGN_OR_RETURN(std::optional<v1::ListHighlightsResponse> page,
                            node_->ListHighlights(request));
      if (page) return *std::move(page);
    }
    return HighlightsTimedOut();
  }

  std::shared_ptr<Node> node_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Service>> OpenStore(const std::filesystem::path& directory,
                                                   const StoreOptions& options) {
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Node> node,
                        Node::Open(directory, {.database = {.create = options.create}}));
  return std::make_unique<EmbeddedService>(std::move(node));
}

}  // namespace reel
