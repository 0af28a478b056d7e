#include "core/base/status.h"
#include "core/base/text.h"
#include "tools/reel/clip_saver.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct ExportFlags {
  std::string source;
  RangeOptions range;
  std::string output;
  FormatOptions format;
  std::string follow;
  std::string clip;
};

absl::Status ExportClip(const Context& context, const ExportFlags& options) {
  if (options.range.given()) return WrongUsage("give --clip or a range, not both");
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Service> service, context.service.Open());
  const OpenedSource opened{service, {.header = {.id = options.source}}, /*clips_alone=*/true};
  REEL_ASSIGN_OR_RETURN(const SavedClip saved,
                        ClipSaver(opened, options.format)
                            .Save(service->ReadClip({options.source, options.clip}), options.output,
                                  {options.follow}));
  PrintSaved(context, saved, options.output);
  return ReportDamage(saved.damage);
}

absl::Status Export(const Context& context, const ExportFlags& options) {
  REEL_RETURN_IF_ERROR(options.format.Check(context, options.output));
  if (!options.clip.empty()) return ExportClip(context, options);
  REEL_RETURN_IF_ERROR(options.range.Check());
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(options.source));
  REEL_ASSIGN_OR_RETURN(const ReadRequest request, options.range.In(opened));
  if (!options.follow.empty()) REEL_RETURN_IF_ERROR(opened.CheckPlayer(options.follow));

  FormatOptions format = options.format;
  if (!options.range.given())
    format.audience = format.audience.ForWholeMatch(FormatOf(options.output).value());
  REEL_ASSIGN_OR_RETURN(SavedClip saved,
                        ClipSaver(opened, format)
                            .Save(opened.source->Read(request), options.output, {options.follow}));
  PrintSaved(context, saved, options.output);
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
  Command verb = context.AddVerb(program, "export",
                                 "Save a match, or an exact range of it, as a clip, data or video");
  verb.Add("SOURCE", "", options->source, kSourceHelp).Required();
  options->range.AddTo(verb);
  verb.Add("--clip", "NAME", options->clip,
           "A clip that the game has shared; a live match is waited for");
  verb.Add("-o,--output", "OUT", options->output, kOutputHelp).Required();
  options->format.AddTo(verb);
  verb.Add("--follow", "PLAYER", options->follow,
           "The player whom a video follows; by default it shows everyone");
  verb.Examples({"reel export final-3 -o final-3.reel",
                 "reel export final-3 --segment 'round 2' --components player,body -o round.csv",
                 "reel export final-3.reel --from 1:30 --to 1:45 --follow ann -o clip.mp4"});
  verb.Run([&context, options] { return Export(context, *options); });
}

}  // namespace reel
