#include <cstdio>
#include <thread>

#include "core/base/status.h"
#include "core/base/text.h"
#include "services/config/time_text.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct ChangesFlags {
  std::string after;
  bool follow = false;
};

// It waits for a change, and for a service that has answered before and is now out of reach.
absl::StatusOr<std::vector<MatchChange>> AwaitChanges(Service& service, const std::string& after) {
  constexpr std::chrono::seconds kWait(20);
  constexpr std::chrono::seconds kRetryPause(1);
  for (bool has_warned = false;; has_warned = true) {
    absl::StatusOr<std::vector<MatchChange>> changes = service.Changes({after, kWait});
    if (!absl::IsUnavailable(changes.status()) && !absl::IsDeadlineExceeded(changes.status())) {
      return changes;
    }
    if (!has_warned) Warn(Message(changes.status()) + "; trying again");
    std::this_thread::sleep_for(kRetryPause);
  }
}

void PrintChange(const MatchChange& change) {
  fmt::print("{}  {:9}  {}  {}\n", FormatWhen(change.time_ms), Spell(change.kind),
             Printable(change.cursor), Printable(change.match));
}

absl::Status Changes(const Context& context, ChangesFlags flags) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  Json all = Json::array();
  REEL_ASSIGN_OR_RETURN(std::vector<MatchChange> changes, service->Changes({flags.after}));
  while (flags.follow || !changes.empty()) {
    for (const MatchChange& change : changes) {
      flags.after = change.cursor;
      if (!context.json) {
        PrintChange(change);
      } else if (flags.follow) {
        PrintJson(ToJson(change));  // There is no end at which to print a list.
      } else {
        all.push_back(ToJson(change));
      }
    }
    if (std::fflush(stdout) != 0) return Unavailable("cannot write standard output");
    REEL_ASSIGN_OR_RETURN(changes, flags.follow ? AwaitChanges(*service, flags.after)
                                                : service->Changes({flags.after}));
  }
  if (context.json) PrintJson(all);
  return absl::OkStatus();
}

}  // namespace

void AddChanges(Command& program, Context& context) {
  const auto flags = std::make_shared<ChangesFlags>();
  Command verb = context.AddVerb(
      program, "changes",
      "List the matches that have started, completed, been abandoned or been deleted");
  verb.Add("--after", "CURSOR", flags->after, "Only the changes after the one with this cursor");
  verb.Flag("--follow", flags->follow,
            "Wait for more. With --json, it prints an object on each line");
  verb.Examples({"reel changes --json", "reel changes --after 1798725600272000 --follow"});
  verb.Run([&context, flags] { return Changes(context, *flags); });
}

}  // namespace reel
