#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/tags.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct TagFlags {
  std::vector<std::string> tags;
  TagRequest request;
};

absl::Status ChangeTags(const Context& context, const TagFlags& flags) {
  TagRequest request = flags.request;
  absl::StatusOr<Tags> tags = ParseTags(flags.tags);
  if (!tags.ok()) return WrongUsage(Message(tags.status()));
  request.set = *std::move(tags);
  if (request.set.empty() && request.remove.empty()) {
    return WrongUsage("give a tag as KEY=VALUE, or --remove KEY");
  }
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  REEL_RETURN_IF_ERROR(service->Tag(request));

  REEL_ASSIGN_OR_RETURN(const MatchInfo match, service->Info(request.match));
  if (context.json) {
    const Json all = ToJson(match);
    PrintJson(
        {{"match", request.match}, {"tags", all["tags"]}, {"private_tags", all["private_tags"]}});
    return absl::OkStatus();
  }
  std::vector<std::vector<std::string>> rows = {{"TAG", "VALUE", "SEEN BY"}};
  for (const auto& [key, value] : match.header.tags) rows.push_back({key, value, "every reader"});
  for (const auto& [key, value] : match.header.private_tags) {
    rows.push_back({key, value, "admins and reviewers"});
  }
  PrintTable(rows);
  return absl::OkStatus();
}

}  // namespace

void AddTag(Command& program, Context& context) {
  const auto flags = std::make_shared<TagFlags>();
  Command verb = context.AddVerb(program, "tag", "Set or remove a match's tags, at any time");
  verb.Add("MATCH", "", flags->request.match, "The match's id").Required();
  verb.Add("KEY=VALUE", "", flags->tags, "The tags to set. Only admins and reviewers see them");
  verb.Flag("--public", flags->request.is_public, "Let every reader of the match see them");
  verb.Add("--remove", "KEY", flags->request.remove, "Remove this tag; give it again for more");
  verb.Examples({"reel tag final-3 report=open reporter=bo",
                 "reel tag final-3 season=4 --public --remove report"});
  verb.Run([&context, flags] { return ChangeTags(context, *flags); });
}

}  // namespace reel
