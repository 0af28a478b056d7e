// The verbs of `arena`, each in the file of its name, and what they share.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "cli/command_line.h"
#include "reel/source.h"

namespace arena {

void AddBots(reel::Command& program);
void AddDebug(reel::Command& program);
void AddMatch(reel::Command& program);
void AddPlay(reel::Command& program);
void AddRender(reel::Command& program);
void AddServer(reel::Command& program);
void AddWatch(reel::Command& program);

inline constexpr const char* kDefaultGameServer = "127.0.0.1:7430";

// Returns `wanted`, or a new id if that is empty. It fails if the service already has that match.
// It succeeds if the service is down, since a game does not wait for the service.
absl::StatusOr<std::string> NewMatchId(reel::Source& service, const std::string& wanted);

// Whether the service answers, and takes the token for recording this match.
absl::Status CheckService(reel::Service& service, const std::string& match);

// Checks an option that holds HOST:PORT.
absl::Status CheckAddress(const std::string& option, const std::string& address);

// Whether SIGINT or SIGTERM has come. The first call installs the handlers, after which one such
// signal only sets this, and a second ends the program.
bool Interrupted();

}  // namespace arena
