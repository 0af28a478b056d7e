#include "core/match/status.h"
#include "core/match/text.h"
#include "tools/reel/match_time.h"
#include "tools/reel/save_clip.h"
#include "tools/reel/show.h"

namespace reel {
namespace {

struct ExportFlags {
  std::string source;
  std::string from;
  std::string to;
  std::string output;
};

absl::Status Export(const Context& context, const ExportFlags& options) {
  REEL_RETURN_IF_ERROR(CheckOutput(context, options.output));
  REEL_ASSIGN_OR_RETURN(const std::optional<Time> from, Time::Parse("--from", options.from));
  REEL_ASSIGN_OR_RETURN(const std::optional<Time> to, Time::Parse("--to", options.to));
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(options.source));
  ReadRequest request{.match = opened.match()};
  if (from) request.from = from->TickFrom(opened.info);
  if (to) request.to = to->TickTo(opened.info);
  if (from && to && request.from > request.to) {
    return WrongUsage(fmt::format("there is no tick from {} to {}", options.from, options.to));
  }

  REEL_ASSIGN_OR_RETURN(SavedClip saved,
                        SaveClip(opened, opened.source->Read(request), options.output));
  const Copied& copied = saved.copied;
  if (context.json) {
    PrintJson({{"match", opened.match()},
               {"ticks", copied.frames},
               {"from_tick", copied.ticks.from},
               {"to_tick", copied.ticks.to}});
  } else if (options.output != "-") {
    fmt::print("Wrote ticks {} to {} to {}\n", copied.ticks.from, copied.ticks.to,
               Printable(options.output));
  }
  // A clip ends with the last recorded tick, so a gap after that is not within it.
  const std::vector<TickRange>& gaps = opened.info.gaps;
  if (!gaps.empty() && gaps.back().from > opened.info.ticks->to &&
      request.to.value_or(gaps.back().to) >= gaps.back().from) {
    saved.damage.push_back(Lost(gaps.back()));
  }
  return ReportDamage(saved.damage);
}

}  // namespace

void AddExport(Command& program, Context& context) {
  const auto options = std::make_shared<ExportFlags>();
  Command verb = context.AddVerb(program, "export", "Save a match, or an exact range of it");
  verb.Add("SOURCE", "", options->source, kSourceHelp).Required();
  verb.Add("--from", "TIME", options->from, "The first moment: 90s, 1:30, or 5400t for a tick");
  verb.Add("--to", "TIME", options->to, "The last moment, which is included");
  verb.Add("-o,--output", "OUT", options->output, kOutputHelp).Required();
  verb.Examples({"reel export final-3 -o final-3.reel",
                 "reel export final-3.reel --from 1:30 --to 1:45 -o clip.jsonl"});
  verb.Run([&context, options] { return Export(context, *options); });
}

}  // namespace reel
