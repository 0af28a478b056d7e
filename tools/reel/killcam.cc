#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "tools/reel/clip_saver.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct KillCamFlags {
  std::string source;
  std::string at;
  std::string output;
  OutputOptions format;
  double timeout = 0;
  KillCamLength length;
  KillCamRequest request;
};

absl::Status KillCam(const Context& context, const KillCamFlags& flags) {
  REEL_RETURN_IF_ERROR(flags.format.Check(context, flags.output));
  REEL_ASSIGN_OR_RETURN(const std::optional<MatchTime> at, MatchTime::Parse("--at", flags.at));
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened,
                        OpenedSource::OpenForClips(context.service, flags.source));
  KillCamRequest request = flags.request;
  request.match = opened.match();
  flags.length.ApplyTo(request);
  if (flags.timeout > 0) {
    request.timeout = std::chrono::ceil<Duration>(std::chrono::duration<double>(flags.timeout));
  }
  if (at) at->ApplyTo(request);

  REEL_ASSIGN_OR_RETURN(
      const SavedClip saved,
      ClipSaver(opened, flags.format).Save(opened.source->KillCam(request), flags.output));
  const Event death = saved.clip.subject.value_or(Event());
  const TickRange ticks = saved.ticks;
  if (context.json) {
    PrintJson({{"tick", death.tick},
               {"killer", OrNull(death.actor)},
               {"victim", death.target},
               {"from_tick", ticks.from},
               {"to_tick", ticks.to}});
  } else if (flags.output != "-") {
    fmt::print(
        "{} {} at {} (tick {}). Wrote ticks {} to {} to {}\n", Quoted(death.target),
        death.actor.empty() ? "died" : "was killed by " + Quoted(death.actor),
        FormatMatchTime({.header = saved.clip.header, .ticks = saved.clip.recorded}, death.tick),
        death.tick, ticks.from, ticks.to, Printable(flags.output));
  }
  return ReportDamage(saved.damage);
}

}  // namespace

void AddKillCam(Command& program, Context& context) {
  const auto flags = std::make_shared<KillCamFlags>();
  KillCamRequest& request = flags->request;
  Command verb = context.AddVerb(program, "killcam", "Save the seconds around a player's death");
  verb.Add("SOURCE", "", flags->source, kSourceHelp).Required();
  verb.Add("--victim", "PLAYER", request.victim, "The player who died").Required();
  verb.Add("--at", "TIME", flags->at,
           "The death nearest to this, not the latest; a live match is waited for");
  flags->length.AddTo(verb);
  verb.Add("--timeout", "SECONDS", flags->timeout, "Give up on a live match after this long")
      .Between(0.001, 1e6);
  verb.Add("-o,--output", "OUT", flags->output, kOutputHelp).Required();
  flags->format.AddTo(verb);
  verb.Examples({"reel killcam final-3 --victim bo -o death.reel",
                 "reel killcam duel.reel --victim bo --at 1:30 -o -"});
  verb.Run([&context, flags] { return KillCam(context, *flags); });
}

}  // namespace reel
