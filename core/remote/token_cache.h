// The token that a caller's requests carry, and where the next comes from.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"

#include "core/base/status.h"
#include "core/port/mutex.h"
#include "reel/limits.h"
#include "reel/source.h"

namespace reel {

// Safe to use from any thread.
class TokenCache {
 public:
  TokenCache(std::string first, TokenSource source) : source_(std::move(source)) {
    if (!first.empty() || !source_) token_ = Trimmed(std::move(first));
  }

  // Returns the token to send, which is empty for none. It may block while the source makes one.
  absl::StatusOr<std::string> Current() {
    const MutexLock lock(mutex_);
    if (!token_) {
      absl::StatusOr<std::string> fresh = source_();
      if (!fresh.ok()) return Unavailable("no token could be had: {}", Message(fresh.status()));
      token_ = Trimmed(*std::move(fresh));
    }
    if (IsWellFormed(*token_)) return *token_;
    if (source_) token_.reset();
    return InvalidArgument(
        "the token has spaces or characters that no token has, or over {} of them", kMaxTokenBytes);
  }

  // Call it when the service has refused a token, so that the source is asked for another.
  void Invalidate(const std::string& refused) {
    const MutexLock lock(mutex_);
    if (source_ && token_ == refused) token_.reset();
  }

  bool renewable() const { return source_ != nullptr; }

 private:
  static bool IsWellFormed(const std::string& token) {
    return token.size() <= kMaxTokenBytes &&
           std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; });
  }

  // A token that was read from a file, or from a command's output, has a line end after it.
  static std::string Trimmed(std::string token) {
    absl::StripAsciiWhitespace(&token);
    return token;
  }

  const TokenSource source_;
  Mutex mutex_;
  std::optional<std::string> token_ ABSL_GUARDED_BY(mutex_);  // Absent if one must be fetched.
};

}  // namespace reel
