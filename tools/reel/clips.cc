#include "absl/strings/str_join.h"

#include "core/base/status.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

absl::Status Clips(const Context& context, const std::string& match) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(const std::vector<SharedClip> clips, service->Clips(match));
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows = {{"NAME", "TICKS", "SUBJECT", "TITLE", "VIEWERS"}};
  for (const SharedClip& clip : clips) {
    const auto& [name, ticks, viewers, subject, title, filtered] = clip;
    json.push_back(ToJson(clip));
    rows.push_back({name, fmt::format("{} to {}", ticks.from, ticks.to), subject, title,
                    absl::StrJoin(viewers, ", ")});
  }
  if (context.json) {
    PrintJson(json);
  } else {
    PrintTable(rows);
  }
  return absl::OkStatus();
}

}  // namespace

void AddClips(Command& program, Context& context) {
  const auto match = std::make_shared<std::string>();
  Command verb = context.AddVerb(program, "clips", "List the clips that a game has shared");
  verb.Add("MATCH", "", *match, "A match id").Required();
  verb.Examples(
      {"reel clips final-3", "reel export final-3 --clip 'play of the match' -o best.mp4"});
  verb.Run([&context, match] { return Clips(context, *match); });
}

}  // namespace reel
