// What the service tells its operator. No token is ever part of it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace reel {

struct LogEntry {
  enum Level { kInfo, kWarning, kError };

  Level level = kInfo;
  std::string_view message;  // Fixed, so that it can be searched for. What varies is in the fields.
  std::vector<std::pair<std::string_view, std::string>> fields;
};

// Called from any thread.
using Log = std::function<void(const LogEntry&)>;

// One line of JSON on standard error.
void LogAsJson(const LogEntry& entry);

}  // namespace reel
