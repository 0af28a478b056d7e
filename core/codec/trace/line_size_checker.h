// Measures a line of JSON as it arrives, so that one too large to be a tick is refused before it
// has all been decompressed. A few kilobytes of zstd can hold hundreds of megabytes of JSON.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace reel {

class LineSizeChecker {
 public:
  // Pass the line so far, each time with more at its end. It does not check the syntax.
  absl::Status Check(std::string_view line);

 private:
  absl::Status CheckInString(char letter);
  absl::Status CheckOutsideString(char letter);

  size_t checked_ = 0;
  size_t values_ = 0;
  std::vector<size_t> members_;  // A count for each list and object that is open.
  bool in_string_ = false;
  bool escaped_ = false;
  size_t string_bytes_ = 0;
};

}  // namespace reel
