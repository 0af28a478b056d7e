#include <filesystem>

#include "core/base/status.h"
#include "core/base/text.h"
#include "tools/reel/clip_saver.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct WatchFlags {
  std::string match;
  std::string output;
  OutputOptions format;
};

absl::Status Watch(const Context& context, const WatchFlags& flags) {
  REEL_RETURN_IF_ERROR(flags.format.Check(context, flags.output));
  REEL_ASSIGN_OR_RETURN(const Format format, FormatOf(flags.output));
  if (IsVideo(format)) {
    return WrongUsage("watch writes no video; save a .reel file, and export that");
  }
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(flags.match));

  REEL_RETURN_IF_ERROR(CheckIsNotSource(flags.output, opened.file));
  absl::StatusOr<SavedClip> saved =
      ClipSaver(opened, flags.format)
          .SaveLive(opened.source->Spectate({opened.match()}), flags.output);
  const std::string partial = flags.output + ".partial";
  const bool failed_midway = !saved.ok() && !absl::IsAlreadyExists(saved.status());
  std::error_code ignored;
  if (failed_midway && std::filesystem::exists(partial, ignored)) {
    Warn("what had come is in " + Printable(partial));
  }
  REEL_RETURN_IF_ERROR(saved.status());

  // A stream also ends if its match is abandoned, and that may have been resumed by now.
  const absl::StatusOr<MatchInfo> ended = opened.source->Info(opened.match());
  if (!ended.ok()) {
    saved->damage.push_back("the match may not have ended: " + Message(ended.status()));
  } else if (ended->state != MatchState::kComplete || ended->ticks->to > saved->ticks.to) {
    saved->damage.emplace_back("the game server fell silent before the match ended");
  }
  PrintSaved(context, *saved, flags.output);
  return ReportDamage(saved->damage);
}

}  // namespace

void AddWatch(Command& program, Context& context) {
  const auto flags = std::make_shared<WatchFlags>();
  Command verb = context.AddVerb(program, "watch", "Follow a live match until it ends");
  verb.Add("MATCH", "", flags->match, "A match id. One that is over is written whole").Required();
  verb.Add("-o,--output", "OUT", flags->output,
           "A .reel, .jsonl or .csv file, which grows as OUT.partial, or - for a trace on standard "
           "output")
      .Required();
  flags->format.AddTo(verb);
  verb.Examples({"reel watch final-3 -o final-3.reel", "reel watch final-3 -o - | jq .events"});
  verb.Run([&context, flags] { return Watch(context, *flags); });
}

}  // namespace reel
