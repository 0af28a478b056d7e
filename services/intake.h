// The service's half of a Record stream, free of any transport: requests go to the committer as
// they come, and what it settles is reported. core/match/outbox.h is the other half.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "services/node.h"

namespace reel {

// For one thread at a time. It must last until it is idle.
class Intake {
 public:
  Intake(Node& node, Grant grant);

  // A writer that outruns the disk is held back here, and then by gRPC's flow control.
  bool has_room() const;
  // `wake` is called from any thread, once there is something new to report.
  void Take(v1::RecordRequest request, size_t bytes, std::function<void()> wake);
  // It then takes nothing more, and ends with this once the rest has been reported.
  void Close(const absl::Status& outcome);

  std::optional<v1::RecordResponse> NextResponse();
  bool idle() const;
  // Present once the stream should end.
  std::optional<absl::Status> outcome() const;

 private:
  void Settle(size_t bytes, const absl::StatusOr<std::span<const absl::Status>>& verdicts);

  Node& node_;
  const Grant grant_;
  const std::shared_ptr<Lane> lane_ = std::make_shared<Lane>();

  mutable std::mutex mutex_;
  std::optional<absl::Status> outcome_;
  v1::RecordResponse unsent_;
  uint64_t settled_ = 0;
  size_t unsettled_bytes_ = 0;
};

}  // namespace reel
