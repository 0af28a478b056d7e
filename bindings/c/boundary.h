// What every function of the C API does at the boundary, and the handles that they share.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>
#include <new>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "reel.h"
#include "reel/source.h"

// NOLINTBEGIN(readability-identifier-naming)
struct reel_schema {
  reel::Schema schema;
};

struct reel_source {
  struct Token {
    std::mutex mutex;
    std::string text;
  };

  std::shared_ptr<reel::Source> source;
  reel::Service* service = nullptr;  // The same, if it is one.
  std::shared_ptr<Token> token = std::make_shared<Token>();
};
// NOLINTEND(readability-identifier-naming)

namespace reel::c {

// Keeps the message for reel_last_error.
reel_result Report(const absl::Status& status) noexcept;

absl::Status Caught(const auto& call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("");
  } catch (const std::exception& failure) {
    return absl::InternalError(failure.what());
  }
}

reel_result Guarded(const auto& call) noexcept { return Report(Caught(call)); }

absl::Status Needs(const auto*... pointers) {
  return (... && (pointers != nullptr)) ? absl::OkStatus()
                                        : InvalidArgument("a handle or a result is NULL");
}

// For a function that makes a handle, which is NULL if it fails.
template <class Handle>
reel_result Make(Handle** result, const auto& make) noexcept {
  return Guarded([&]() -> absl::Status {
    REEL_RETURN_IF_ERROR(Needs(result));
    *result = nullptr;
    REEL_ASSIGN_OR_RETURN(std::unique_ptr<Handle> made, make());
    *result = made.release();
    return absl::OkStatus();
  });
}

inline std::string Text(const char* text) { return text != nullptr ? text : ""; }

inline absl::StatusOr<Duration> Lasting(double seconds) {
  if (!(seconds >= 0)) return InvalidArgument("{} is not a number of seconds", seconds);
  return std::chrono::ceil<Duration>(std::chrono::duration<double>(std::min(seconds, 1e9)));
}

// The caller's struct may be shorter or longer than ours. What it lacks is zero.
template <class Struct>
absl::StatusOr<Struct> Given(const Struct* given) {
  Struct known{};
  if (given == nullptr) return known;
  if (given->size < sizeof(size_t) || given->size > 4096)
    return InvalidArgument("the options' size is {}; set it to their sizeof", given->size);
  const std::string_view bytes(reinterpret_cast<const char*>(given), given->size);
  if (bytes.find_first_not_of('\0', sizeof(Struct)) != std::string_view::npos)
    return Unimplemented("an option is newer than this library, which is Reel {}", REEL_VERSION);
  std::memcpy(&known, given, std::min(sizeof(Struct), given->size));
  return known;
}

template <class Struct>
absl::Status Fill(Struct* wanted, Struct known) {
  REEL_RETURN_IF_ERROR(Needs(wanted));
  if (wanted->size < sizeof(size_t))
    return InvalidArgument("the result's size is {}; set it to its sizeof", wanted->size);
  known.size = wanted->size;
  std::memcpy(wanted, &known, std::min(sizeof(Struct), wanted->size));
  return absl::OkStatus();
}

// No field is 0, so that one which was never declared is noticed.
inline reel_field ToHandle(FieldId id) { return (id.component + 1) << 16 | id.index; }
inline FieldId FromHandle(reel_field field) { return {(field >> 16) - 1, field & 0xFFFF}; }

}  // namespace reel::c
