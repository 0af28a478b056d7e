#include "services/runtime/audit.h"

#include <regex>

#include "core/base/status.h"

namespace reel {
namespace {

// Whoever has a link's id can watch it, so the log has only enough of one to tell it from others.
std::string WithLinksShortened(std::string_view text) {
  static const std::regex link("(link-[-_A-Za-z0-9]{6})[-_A-Za-z0-9]{18}");
  if (text.find("link-") == std::string_view::npos) return std::string(text);  // It is quicker.
  return std::regex_replace(std::string(text), link, "$1...");
}

}  // namespace

void Audit(const Log& log, const Grant* caller, const AuditEntry& entry) {
  // A caller chooses some of these, and must not be able to fill the disk with a few requests.
  constexpr size_t kMaxFieldBytes = 1024;
  const bool has_token = caller != nullptr && !caller->anonymous;
  LogEntry line{LogEntry::kInfo, "audit"};
  const auto add = [&](std::string_view name, std::string_view value) {
    line.fields.emplace_back(name, WithLinksShortened(value.substr(0, kMaxFieldBytes)));
  };
  add("action", entry.action);
  add("subject", has_token ? caller->subject : "");
  add("scope", has_token ? ScopeName(caller->scope) : "");
  if (has_token && !caller->player.empty()) add("player", caller->player);
  if (!entry.match.empty()) add("match", entry.match);
  if (!entry.detail.empty()) add("detail", entry.detail);
  if (!entry.outcome.ok()) add("cause", Message(entry.outcome));
  log(line);
}

}  // namespace reel
