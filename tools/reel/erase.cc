#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "cli/erasure/erasure.h"
#include "cli/sources/match_filters.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/random.h"
#include "core/port/wall_clock.h"
#include "tools/reel/confirmation.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct EraseFlags {
  std::string player;
  std::vector<std::string> fields;
  bool every_match = false;
  Confirmation confirmation;
};

std::vector<std::string> FieldsToBlank(const EraseFlags& flags) {
  std::vector<std::string> fields;
  for (const std::string& list : flags.fields) {
    for (const absl::string_view name : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
      fields.emplace_back(absl::StripAsciiWhitespace(name));
    }
  }
  return fields;
}

// Once the id has gone, a field whose name was mistyped could never be blanked.
absl::Status CheckFieldsExist(const ErasurePlan& plan) {
  for (const std::string& field : plan.player.fields) {
    if (plan.matches.empty() || plan.findings.named_fields.contains(field)) continue;
    return WrongUsage(
        fmt::format("--fields: none of the player's matches has {}, as COMPONENT.FIELD or as an "
                    "event's TYPE.KEY",
                    Quoted(field)));
  }
  return absl::OkStatus();
}

size_t CountLinks(const ErasurePlan& plan) {
  return std::ranges::count_if(plan.matches, IsListedLink);
}

std::string DescribeExtent(const ErasurePlan& plan) {
  const size_t links = CountLinks(plan);
  return fmt::format("{} from {}{}", Quoted(plan.player.id),
                     Counted(plan.matches.size() - links, "match"),
                     links > 0 ? " and " + Counted(links, "link") : "");
}

std::string DescribeChanges(const ErasurePlan& plan) {
  return Printable(absl::StrJoin(plan.findings.changed, ", "));
}

void PrintErasure(const Context& context, const ErasurePlan& plan, bool dry_run) {
  std::vector<std::string> matches;
  for (const MatchInfo& match : plan.matches) {
    if (!match.link) matches.push_back(match.header.id);
  }
  if (context.json) {
    Json failed = Json::array();
    for (const auto& [match, failure] : plan.failures) failed.push_back(match);
    PrintJson({{"matches", matches},
               {"links", CountLinks(plan)},
               {"changed", plan.findings.changed},
               {"failed", failed},
               {"dry_run", dry_run}});
  } else if (!plan.matches.empty()) {
    fmt::print("{} {}:\n", dry_run ? "Would erase" : "Erased", DescribeExtent(plan));
    for (const std::string& match : matches) fmt::print("  {}\n", Printable(match));
    fmt::print("{}: {}\n", dry_run ? "It would change" : "It changed", DescribeChanges(plan));
  }
}

void WarnOfWhatRemains(const ErasurePlan& plan) {
  if (plan.matches.empty() && plan.failures.empty()) {
    Warn("no match has player " + Quoted(plan.player.id));
  }
  absl::StatusOr<PlayerMask> mask = PlayerMask::Make(plan.player.id, plan.player.names, {});
  for (const MatchInfo& match : plan.matches) {
    const std::string& id = match.header.id;
    if (match.link || !mask.ok() || mask->Text(id) == id) continue;
    Warn(fmt::format("the id of match {} seems to name the player, and an id cannot be changed",
                     Quoted(id)));
  }
  for (const auto& [match, failure] : plan.failures) {
    Warn(fmt::format("match {} cannot be erased: {}", Quoted(match), Message(failure)));
  }
}

absl::Status Erase(const Context& context, const EraseFlags& flags) {
  if (flags.player.empty()) return WrongUsage("--player is empty");
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  // Only an admin of every match may read the feed and list links, and anyone else could erase the
  // player from just a part of their matches.
  REEL_RETURN_IF_ERROR(service->Changes({}).status());
  REEL_ASSIGN_OR_RETURN(ErasurePlan plan,
                        PlanErasure(*service, {.id = flags.player, .fields = FieldsToBlank(flags)},
                                    flags.every_match));
  REEL_RETURN_IF_ERROR(CheckFieldsExist(plan));

  const bool dry_run = flags.confirmation.dry_run;
  if (!dry_run) {
    if (!plan.matches.empty()) {
      REEL_RETURN_IF_ERROR(flags.confirmation.Ask(fmt::format(
          "It will change: {}\nErase {}?", DescribeChanges(plan), DescribeExtent(plan))));
    }
    REEL_RETURN_IF_ERROR(CarryOut(*service, plan));
    // Even if no match has the player now, a backup may.
    REEL_RETURN_IF_ERROR(service->RecordErasure({.id = RandomBits() | 1,
                                                 .player_sha256 = HashOfPlayer(flags.player),
                                                 .fields = plan.player.fields,
                                                 .time_ms = UnixMilliseconds(),
                                                 .every_match = flags.every_match}));
  }
  PrintErasure(context, plan, dry_run);
  WarnOfWhatRemains(plan);
  if (dry_run || plan.failures.empty()) return absl::OkStatus();
  return FailedPrecondition(
      "the player is still in {}; run this again once that can be mended, or delete them",
      Counted(plan.failures.size(), "match"));
}

}  // namespace

void AddErase(Command& program, Context& context) {
  const auto flags = std::make_shared<EraseFlags>();
  Command verb =
      context.AddVerb(program, "erase", "Take a player out of every match, and keep the matches");
  verb.Add("--player", "PLAYER", flags->player, "The player's id").Required();
  verb.Add("--fields", "COMPONENT.FIELD,...", flags->fields,
           "Blank these on the player's entities, besides those marked as personal. TYPE.KEY "
           "blanks data in the player's events");
  verb.Flag("--every-match", flags->every_match,
            "Decode every match, to find the player where they are only mentioned");
  flags->confirmation.AddTo(verb);
  verb.Examples({"reel erase --player bo --dry-run",
                 "reel erase --player bo --fields net.address,chat.text"});
  verb.Run([&context, flags] { return Erase(context, *flags); });
}

}  // namespace reel
