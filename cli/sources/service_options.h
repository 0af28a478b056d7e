// The options by which a command is told where its service is.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "cli/command_line.h"
#include "reel/source.h"

namespace reel {

struct ServiceOptions {
  void AddTo(Command& command);
  // Whether the command line names a service, rather than the environment or the default.
  bool named() const { return !server.empty() || !data.empty(); }
  // `create` says whether --data may name a directory that has no store yet.
  absl::StatusOr<std::unique_ptr<Service>> Open(bool create = false) const;

  std::string server;
  std::string token;
  bool tls = false;
  std::string tls_ca;
  std::string data;
  std::string config;
};

}  // namespace reel
