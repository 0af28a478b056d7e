// Sends a service the spools that earlier recorders have left for it, on a thread of its own.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "core/remote/record_sink.h"

namespace reel {

// A spool is removed once the service has stored it. If it may be accepted later, it is left for
// the next recorder. If part of it was damaged or refused, it is renamed, so that only `reel
// import` takes it.
class SpoolDelivery {
 public:
  using Warn = std::function<void(const absl::Status&)>;

  SpoolDelivery(std::vector<std::filesystem::path> spools, std::shared_ptr<RecordChannel> channel,
                Warn warn);

  // Blocks until the delivery is over, or until the deadline.
  void WaitUntil(std::chrono::steady_clock::time_point deadline) const {
    done_.wait_until(deadline);
  }

 private:
  // Returns false if the service has stopped answering.
  bool Deliver(const std::filesystem::path& path, const std::stop_token& stop) const;

  const std::shared_ptr<RecordChannel> channel_;
  const Warn warn_;
  std::promise<void> finished_;
  const std::future<void> done_ = finished_.get_future();
  std::jthread thread_;  // Destroying it stops the delivery.
};

}  // namespace reel
