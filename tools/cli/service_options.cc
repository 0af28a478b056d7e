#include "tools/cli/service_options.h"

#include <cstdlib>

#include "reel/client.h"
#include "reel/embedded.h"

namespace reel {
namespace {

std::string OrEnvironment(const std::string& given, const char* variable, const char* otherwise) {
  const char* value = std::getenv(variable);
  return !given.empty() ? given : value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace

void ServiceOptions::AddTo(Command& command) {
  command.Add("--server", "HOST:PORT", server,
              "Where reeld is; or set REEL_SERVER (127.0.0.1:7420)");
  command.Add("--token", "TOKEN", token, "Sent to reeld; or set REEL_TOKEN");
  command.Add("--data", "DIR", data, "Open this store in the process, with no reeld");
}

absl::StatusOr<std::unique_ptr<Service>> ServiceOptions::Open(bool create) const {
  if (!data.empty() && !server.empty()) return WrongUsage("give --server or --data, not both");
  if (!data.empty()) return OpenStore(data, {.create = create});
  return Connect(OrEnvironment(server, "REEL_SERVER", "127.0.0.1:7420"),
                 {.token = OrEnvironment(token, "REEL_TOKEN", "")});
}

}  // namespace reel
