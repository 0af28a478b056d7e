// The token that a caller's requests carry, and where the next comes from.
#pragma once

#include <algorithm>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"

#include "core/base/status.h"
#include "reel/limits.h"
#include "reel/source.h"

namespace reel {

// Safe to use from any thread.
class TokenCache {
 public:
  TokenCache(std::string first, TokenSource source) : source_(std::move(source)) {
    if (!first.empty() || !source_) token_ = Trimmed(std::move(first));
  }

  // Empty for none.
  absl::StatusOr<std::string> Current() {
    const std::lock_guard lock(mutex_);
    if (!token_) {
      absl::StatusOr<std::string> fresh = source_();
      if (!fresh.ok()) return Unavailable("no token could be had: {}", Message(fresh.status()));
      token_ = Trimmed(*std::move(fresh));
    }
    if (token_->size() <= kMaxTokenBytes &&
        std::ranges::all_of(*token_, [](char c) { return c > ' ' && c <= '~'; }))
      return *token_;
    if (source_) token_.reset();
    return InvalidArgument(
        "the token has spaces or characters that no token has, or over {} of them", kMaxTokenBytes);
  }

  // For a token that the service has refused. Gives whether there may be another.
  bool Drop(const std::string& refused) {
    const std::lock_guard lock(mutex_);
    if (source_ && token_ == refused) token_.reset();
    return source_ != nullptr;
  }

  bool renewable() const { return source_ != nullptr; }

 private:
  // One that was read from a file, or from a command's output, has a line end after it.
  static std::string Trimmed(std::string token) {
    absl::StripAsciiWhitespace(&token);
    return token;
  }

  const TokenSource source_;
  std::mutex mutex_;
  std::optional<std::string> token_;
};

}  // namespace reel
