// The verbs of `arena`, each in the file of its name, and what they share.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "reel/source.h"
#include "cli/command_line.h"

namespace arena {

void AddBots(reel::Command& program);
void AddDebug(reel::Command& program);
void AddMatch(reel::Command& program);
void AddPlay(reel::Command& program);
void AddRender(reel::Command& program);
void AddServer(reel::Command& program);
void AddWatch(reel::Command& program);

inline constexpr const char* kDefaultGameServer = "127.0.0.1:7430";

// The id that was asked for, unless the service has a match under it, or else a new one. A service
// that is down is no obstacle, since a game does not wait for it.
absl::StatusOr<std::string> NewMatchId(reel::Source& service, const std::string& wanted);

// Whether the service answers, and takes the token for recording this match.
absl::Status CheckService(reel::Service& service, const std::string& match);

// Checks an option that holds HOST:PORT.
absl::Status CheckAddress(const std::string& option, const std::string& address);

// From the first call, SIGINT and SIGTERM make this true and do not end the program. A second does.
bool Interrupted();

}  // namespace arena
