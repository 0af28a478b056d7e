#include "core/codec/trace/line_size_checker.h"

#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {
namespace {

// No valid line comes near these. The exact limits are checked once it has been parsed.
constexpr size_t kMaxLineMembers = kMaxValueBytes / 4;  // An empty string in a list takes 4 bytes.
constexpr size_t kMaxLineStringBytes = 6 * kMaxValueBytes;  // Each byte may be written as \u0001.
constexpr size_t kMaxLineDepth = 1024;

}  // namespace

absl::Status LineSizeChecker::Check(std::string_view line) {
  if (line.size() > kMaxTraceLineBytes) {
    return InvalidArgument("the line is over the limit of {} MiB", kMaxTraceLineBytes >> 20);
  }
  for (; checked_ < line.size(); ++checked_) {
    const char letter = line[checked_];
    REEL_RETURN_IF_ERROR(in_string_ ? CheckInString(letter) : CheckOutsideString(letter));
  }
  return absl::OkStatus();
}

absl::Status LineSizeChecker::CheckInString(char letter) {
  in_string_ = escaped_ || letter != '"';
  escaped_ = !escaped_ && letter == '\\';
  ++string_bytes_;
  if (string_bytes_ <= kMaxLineStringBytes) return absl::OkStatus();
  return InvalidArgument("a string is over the limit of {} MiB", kMaxValueBytes >> 20);
}

absl::Status LineSizeChecker::CheckOutsideString(char letter) {
  if (letter == '"') {
    in_string_ = true;
    string_bytes_ = 0;
  }
  if (letter == '[' || letter == '{') members_.push_back(0);
  if (members_.empty()) return absl::OkStatus();
  if (letter == ']' || letter == '}') members_.pop_back();
  if (letter != ',' && letter != '[' && letter != '{') return absl::OkStatus();

  if (members_.size() > kMaxLineDepth) {
    return InvalidArgument("the line is nested over {} deep", kMaxLineDepth);
  }
  ++members_.back();
  ++values_;
  if (members_.back() > kMaxLineMembers) {
    return InvalidArgument("a list is over the limit of {} MiB", kMaxValueBytes >> 20);
  }
  if (values_ > kMaxTraceLineValues) {
    return InvalidArgument("the line is over the limit of {} values", kMaxTraceLineValues);
  }
  return absl::OkStatus();
}

}  // namespace reel
