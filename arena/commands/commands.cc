#include "arena/commands/commands.h"

#include <atomic>
#include <csignal>

#include "arena/real_time.h"
#include "arena/shared/components.h"
#include "core/base/address.h"

namespace arena {

absl::StatusOr<std::string> NewMatchId(reel::Source& service, const std::string& wanted) {
  if (wanted.empty()) return fmt::format("arena-{:08x}", static_cast<uint32_t>(SecureRandom()));
  REEL_RETURN_IF_ERROR(reel::Validate(Header(wanted)));
  if (!service.Info(wanted).ok()) return wanted;
  return reel::AlreadyExists("there is already a match {}; choose another id with --match",
                             reel::Quoted(wanted));
}

absl::Status CheckService(reel::Service& service, const std::string& match) {
  return service.PlayerToken({match, "nobody", std::chrono::seconds(1)}).status();
}

absl::Status CheckAddress(const std::string& option, const std::string& address) {
  const absl::Status status = reel::Address::Parse(address).status();
  return status.ok() ? status : reel::WrongUsage(option + ": " + reel::Message(status));
}

bool Interrupted() {
  static std::atomic<bool> interrupted = false;
  [[maybe_unused]] static const bool listening = [] {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { interrupted = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    return sigaction(SIGINT, &action, nullptr) == 0 && sigaction(SIGTERM, &action, nullptr) == 0;
  }();
  return interrupted;
}

}  // namespace arena
