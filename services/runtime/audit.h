// The audit log says who changed something, who read private tracks, and who was refused. It is the
// entries of the service's log whose message is "audit". docs/backend.md lists their fields.
#pragma once

#include <string>

#include "absl/status/status.h"

#include "services/access/grant.h"
#include "services/runtime/log.h"

namespace reel {

struct AuditEntry {
  std::string action;
  std::string match;  // Empty if it is about none.
  std::string detail;
  absl::Status outcome;
};

// `caller` is null if there was no genuine token.
void Audit(const Log& log, const Grant* caller, const AuditEntry& entry);

}  // namespace reel
