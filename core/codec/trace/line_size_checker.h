// Measures a line of JSON as it arrives, so that one which no tick could be is refused before it
// has all been unpacked. A few kilobytes of zstd can hold hundreds of megabytes of it.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace reel {

class LineGauge {
 public:
  // Is given the line so far, each time with more at its end. It does not check the syntax.
  absl::Status Check(std::string_view line);

 private:
  absl::Status TakeInString(char letter);
  absl::Status TakeOutsideString(char letter);

  size_t taken_ = 0;
  size_t values_ = 0;
  std::vector<size_t> members_;  // Of each list and object that is open.
  bool in_string_ = false;
  bool escaped_ = false;
  size_t string_bytes_ = 0;
};

}  // namespace reel
