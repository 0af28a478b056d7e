#include "services/runtime/log.h"

#include <array>
#include <cstdio>

#include "fmt/chrono.h"
#include "nlohmann/json.hpp"

#include "core/port/wall_clock.h"

namespace reel {

void LogAsJson(const LogEntry& entry) {
  constexpr std::array kLevels = {"info", "warning", "error"};
  const int64_t now_ms = UnixMilliseconds();
  nlohmann::ordered_json json = {
      {"time", fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(now_ms / 1000), now_ms % 1000)},
      {"level", kLevels[entry.level]},
      {"message", entry.message}};
  for (const auto& [name, value] : entry.fields) json[std::string(name)] = value;
  const std::string line =
      json.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace) + "\n";
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace reel
