// Tells the game of trouble that a recording goes on in spite of.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/status/status.h"

namespace reel {

// Safe to use from any thread.
class Warnings {
 public:
  // With no listener, they go to standard error.
  Warnings(std::string match, std::function<void(const absl::Status&)> listener)
      : match_(std::move(match)), listener_(std::move(listener)) {}

  // Those that differ only in their numbers are told at most once a minute.
  void Add(const absl::Status& trouble);
  absl::Status latest() const;

 private:
  bool IsNews(const absl::Status& trouble);

  const std::string match_;
  const std::function<void(const absl::Status&)> listener_;

  mutable std::mutex mutex_;
  absl::Status latest_;
  std::map<std::string, std::chrono::steady_clock::time_point> told_;
};

}  // namespace reel
