#include <algorithm>

#include "cli/sources/match_filters.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "tools/reel/confirmation.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct DeleteFlags {
  std::vector<std::string> matches;
  std::string player;
  bool force = false;
  Confirmation confirmation;
};

// A player's links may have outlived their matches, so they are found too.
absl::StatusOr<std::vector<MatchInfo>> ChosenMatches(Service& service, const DeleteFlags& flags) {
  if (!flags.player.empty()) {
    REEL_ASSIGN_OR_RETURN(std::vector<MatchInfo> matches,
                          ListAll(service, MatchQuery{.player = flags.player, .with_links = true}));
    std::ranges::stable_sort(matches, {}, IsListedLink);
    return matches;
  }
  std::vector<MatchInfo> matches;
  matches.reserve(flags.matches.size());
  for (const std::string& id : flags.matches) matches.push_back({.header = {.id = id}});
  return matches;
}

// Fails as Service::Delete would.
absl::Status CheckCouldDelete(Service& service, const DeleteRequest& request) {
  REEL_ASSIGN_OR_RETURN(const MatchPage links,
                        service.List({.page_size = 1, .links_of = request.match}));
  const absl::StatusOr<MatchInfo> match = service.Info(request.match);
  if (absl::IsNotFound(match.status()) && !links.matches.empty()) return absl::OkStatus();
  REEL_RETURN_IF_ERROR(match.status());
  const bool has_pins = match->pinned || !match->pinned_clips.empty();
  if (!has_pins || request.force) return absl::OkStatus();
  return FailedPrecondition("match {}: it has pins; unpin it, or delete it by force",
                            Quoted(request.match));
}

std::string QuestionOfDeleting(const DeleteFlags& flags, const std::vector<MatchInfo>& matches) {
  if (flags.player.empty()) {
    return fmt::format("Delete {}?", matches.size() == 1 ? "match " + Quoted(matches[0].header.id)
                                                         : Counted(matches.size(), "match"));
  }
  return fmt::format(
      "The other players in them will lose these too, which \"reel erase\" avoids.\nDelete the {} "
      "that {} was in?",
      Counted(std::ranges::count_if(matches, std::not_fn(IsListedLink)), "match"),
      Quoted(flags.player));
}

absl::Status Delete(const Context& context, const DeleteFlags& flags) {
  if (flags.matches.empty() == flags.player.empty()) {
    return WrongUsage("give the matches to delete, or else --player");
  }
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(const std::vector<MatchInfo> matches, ChosenMatches(*service, flags));
  const bool dry_run = flags.confirmation.dry_run;
  if (matches.empty()) {
    Warn("no match has player " + Quoted(flags.player));
  } else if (!dry_run) {
    REEL_RETURN_IF_ERROR(flags.confirmation.Ask(QuestionOfDeleting(flags, matches)));
  }

  // A match that is pinned or missing does not stop the rest from being deleted.
  Json deleted = Json::array();
  absl::Status last_failure;
  for (const MatchInfo& match : matches) {
    const DeleteRequest request{match.header.id, flags.force};
    const absl::Status status =
        dry_run ? CheckCouldDelete(*service, request) : service->Delete(request);
    // A link goes with its match, and so may have gone already.
    if (match.link && (status.ok() || absl::IsNotFound(status))) continue;
    if (status.ok()) {
      deleted.push_back(request.match);
      if (!context.json) {
        fmt::print("{} match {}\n", dry_run ? "Would delete" : "Deleted", Quoted(request.match));
      }
      continue;
    }
    if (!last_failure.ok()) Warn(Message(last_failure));
    last_failure = absl::IsFailedPrecondition(status)
                       ? FailedPrecondition("{} (--force)", Message(status))
                       : status;
    if (!absl::IsFailedPrecondition(status) && !absl::IsNotFound(status)) break;
  }
  if (context.json) PrintJson({{"deleted", deleted}, {"dry_run", dry_run}});
  return last_failure;
}

}  // namespace

void AddDelete(Command& program, Context& context) {
  const auto flags = std::make_shared<DeleteFlags>();
  Command verb = context.AddVerb(program, "delete", "Delete matches, and their links, for good");
  verb.Add("MATCH", "", flags->matches, "Their ids");
  verb.Add("--player", "PLAYER", flags->player, "Every match that this player was in");
  verb.Flag("--force", flags->force, "Even those with pins");
  flags->confirmation.AddTo(verb);
  verb.Examples({"reel delete final-3", "reel delete --player bo --force --dry-run"});
  verb.Run([&context, flags] { return Delete(context, *flags); });
}

}  // namespace reel
