#include "core/base/status.h"
#include "core/base/text.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct DeleteFlags {
  std::vector<std::string> matches;
  std::string player;
  bool force = false;
};

absl::StatusOr<std::vector<std::string>> MatchesOfPlayer(Service& service,
                                                         const std::string& player) {
  std::vector<std::string> ids;
  MatchPage page;
  do {
    REEL_ASSIGN_OR_RETURN(page, service.List({player, page.next}));
    for (const MatchInfo& match : page.matches) ids.push_back(match.header.id);
  } while (!page.next.empty());
  return ids;
}

absl::Status Delete(const Context& context, const DeleteFlags& flags) {
  if (flags.matches.empty() == flags.player.empty()) {
    return WrongUsage("give the matches to delete, or else --player");
  }
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  std::vector<std::string> matches = flags.matches;
  if (!flags.player.empty()) {
    REEL_ASSIGN_OR_RETURN(matches, MatchesOfPlayer(*service, flags.player));
  }
  if (matches.empty()) Warn("no match has player " + Quoted(flags.player));

  // A match that is pinned or missing does not stop the rest from being deleted.
  Json deleted = Json::array();
  absl::Status last_failure;
  for (const std::string& match : matches) {
    const absl::Status status = service->Delete({match, flags.force});
    if (status.ok()) {
      deleted.push_back(match);
      if (!context.json) fmt::print("Deleted match {}\n", Quoted(match));
      continue;
    }
    if (!last_failure.ok()) Warn(Message(last_failure));
    last_failure = absl::IsFailedPrecondition(status)
                       ? FailedPrecondition("{} (--force)", Message(status))
                       : status;
    if (!absl::IsFailedPrecondition(status) && !absl::IsNotFound(status)) break;
  }
  if (context.json) PrintJson({{"deleted", deleted}});
  return last_failure;
}

}  // namespace

void AddDelete(Command& program, Context& context) {
  const auto flags = std::make_shared<DeleteFlags>();
  Command verb = context.AddVerb(program, "delete", "Delete matches for good");
  verb.Add("MATCH", "", flags->matches, "Their ids");
  verb.Add("--player", "PLAYER", flags->player, "Every match that this player was in");
  verb.Flag("--force", flags->force, "Even those with pins");
  verb.Examples({"reel delete final-3", "reel delete --player bo --force"});
  verb.Run([&context, flags] { return Delete(context, *flags); });
}

}  // namespace reel
