#include "recorder/warnings.h"

#include <cstdio>

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel {

void Warnings::Add(const absl::Status& trouble) {
  if (!IsNews(trouble)) return;
  if (listener_) {
    listener_(trouble);
    return;
  }
  const std::string line =
      fmt::format("reel: match {}: {}\n", Quoted(match_), Printable(Message(trouble)));
  std::fputs(line.c_str(), stderr);
}

bool Warnings::IsNews(const absl::Status& trouble) {
  std::string kind = Message(trouble);
  std::erase_if(kind, [](char letter) { return letter >= '0' && letter <= '9'; });
  const auto now = std::chrono::steady_clock::now();
  const std::lock_guard lock(mutex_);
  latest_ = trouble;
  std::erase_if(told_,
                [&](const auto& told) { return now - told.second > std::chrono::minutes(1); });
  return told_.try_emplace(std::move(kind), now).second;
}

absl::Status Warnings::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

}  // namespace reel
