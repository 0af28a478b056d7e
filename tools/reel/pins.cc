// `reel pin` and `reel unpin`.
#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct PinFlags {
  std::string match;
  RangeOptions range;
  int64_t highlights = 0;
};

// The clips that the flags name; none if they name the whole match.
absl::StatusOr<std::vector<TickRange>> ClipsNamed(const PinFlags& flags,
                                                  const std::shared_ptr<Service>& service) {
  const bool ranged = flags.range.given();
  if (ranged && flags.highlights > 0) return WrongUsage("give a range or --highlights, not both");
  std::vector<TickRange> clips;
  if (flags.highlights > 0) {
    REEL_ASSIGN_OR_RETURN(
        const std::vector<Highlight> plays,
        service->Highlights({.match = flags.match, .top = static_cast<size_t>(flags.highlights)}));
    if (plays.empty()) return NotFound("match {} has no highlights", Quoted(flags.match));
    for (const Highlight& play : plays) clips.push_back(play.ticks);
  } else if (ranged) {
    REEL_ASSIGN_OR_RETURN(MatchInfo info, service->Info(flags.match));
    const bool has_ended = info.ticks && info.state == MatchState::kComplete;
    const TickRange all{0, has_ended ? info.ticks->to : kMaxTick};
    REEL_ASSIGN_OR_RETURN(const ReadRequest range, flags.range.In({service, std::move(info)}));
    const Tick from = range.from.value_or(all.from);
    clips.push_back({from, range.to.value_or(std::max(from, all.to))});
  }
  return clips;
}

std::string DescribePins(const MatchInfo& info) {
  if (info.pinned) return "is pinned";
  const size_t count = info.pinned_clips.size();
  if (count == 0) return "has no pins";
  return fmt::format("has {} pinned clip{}", count, count == 1 ? "" : "s");
}

// `change` is Service::Pin or Service::Unpin.
absl::Status ChangePins(const Context& context, const PinFlags& flags,
                        absl::Status (Service::*change)(const PinRequest&)) {
  REEL_RETURN_IF_ERROR(flags.range.Check());
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(const std::vector<TickRange> clips, ClipsNamed(flags, service));
  if (clips.empty()) REEL_RETURN_IF_ERROR((*service.*change)({flags.match}));
  for (const TickRange clip : clips) REEL_RETURN_IF_ERROR((*service.*change)({flags.match, clip}));

  REEL_ASSIGN_OR_RETURN(const MatchInfo info, service->Info(flags.match));
  if (context.json) {
    PrintJson({{"match", flags.match},
               {"pinned", info.pinned},
               {"pinned_clips", ToJson(info.pinned_clips)}});
  } else {
    fmt::print("Match {} {}\n", Quoted(flags.match), DescribePins(info));
  }
  return absl::OkStatus();
}

}  // namespace

void AddPins(Command& program, Context& context) {
  const auto flags = std::make_shared<PinFlags>();
  Command pin = context.AddVerb(program, "pin", "Keep a match, or a clip of it, from retention");
  Command unpin =
      context.AddVerb(program, "unpin", "Take away a match's pins, or those within a range");
  for (Command* verb : {&pin, &unpin}) {
    verb->Add("MATCH", "", flags->match, "The match's id").Required();
    flags->range.AddTo(*verb);
  }
  pin.Add("--highlights", "N", flags->highlights, "Pin its N best plays")
      .Between(1, kMaxHighlights);
  pin.Examples({"reel pin final-3", "reel pin final-3 --from 1:30 --to 1:42",
                "reel pin final-3 --highlights 5"});
  unpin.Examples({"reel unpin final-3", "reel unpin final-3 --from 1:00 --to 2:00"});
  pin.Run([&context, flags] { return ChangePins(context, *flags, &Service::Pin); });
  unpin.Run([&context, flags] { return ChangePins(context, *flags, &Service::Unpin); });
}

}  // namespace reel
