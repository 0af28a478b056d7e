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
  FormatOptions format;
  double timeout = 0;
  double before = -1;  // Until they are given.
  double after = -1;
  KillCamRequest request;
};

absl::Status KillCam(const Context& context, const KillCamFlags& options) {
  REEL_RETURN_IF_ERROR(options.format.Check(context, options.output));
  REEL_ASSIGN_OR_RETURN(const std::optional<Time> at, Time::Parse("--at", options.at));
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened,
                        OpenedSource::OpenForClips(context.service, options.source));
  KillCamRequest request = options.request;
  request.match = opened.match();
  if (options.before >= 0) request.seconds_before = options.before;
  if (options.after >= 0) request.seconds_after = options.after;
  if (options.timeout > 0)
    request.timeout = std::chrono::ceil<Duration>(std::chrono::duration<double>(options.timeout));
  if (at) at->Aim(request);

  REEL_ASSIGN_OR_RETURN(
      const SavedClip saved,
      ClipSaver(opened, options.format).Save(opened.source->KillCam(request), options.output));
  const Event death = saved.clip.subject.value_or(Event());
  const TickRange ticks = saved.ticks;
  if (context.json) {
    PrintJson({{"tick", death.tick},
               {"killer", OrNull(death.actor)},
               {"victim", death.target},
               {"from_tick", ticks.from},
               {"to_tick", ticks.to}});
  } else if (options.output != "-") {
    fmt::print("{} {} at {} (tick {}). Wrote ticks {} to {} to {}\n", Quoted(death.target),
               death.actor.empty() ? "died" : "was killed by " + Quoted(death.actor),
               ShowTime({.header = saved.clip.header, .ticks = saved.clip.recorded}, death.tick),
               death.tick, ticks.from, ticks.to, Printable(options.output));
  }
  return ReportDamage(saved.damage);
}

}  // namespace

void AddKillCam(Command& program, Context& context) {
  const auto options = std::make_shared<KillCamFlags>();
  KillCamRequest& request = options->request;
  Command verb = context.AddVerb(program, "killcam", "Save the seconds around a player's death");
  verb.Add("SOURCE", "", options->source, kSourceHelp).Required();
  verb.Add("--victim", "PLAYER", request.victim, "The player who died").Required();
  verb.Add("--at", "TIME", options->at,
           "The death nearest to this, not the latest; a live match is waited for");
  verb.Add("--before", "SECONDS", options->before,
           "How long before the death; the match's own, usually 8")
      .Between(0, kMaxKillCamSeconds);
  verb.Add("--after", "SECONDS", options->after, "How long after it; usually 2")
      .Between(0, kMaxKillCamSeconds);
  verb.Add("--timeout", "SECONDS", options->timeout, "Give up on a live match after this long")
      .Between(0.001, 1e6);
  verb.Add("-o,--output", "OUT", options->output, kOutputHelp).Required();
  options->format.AddTo(verb);
  verb.Examples({"reel killcam final-3 --victim bo -o death.reel",
                 "reel killcam duel.reel --victim bo --at 1:30 -o -"});
  verb.Run([&context, options] { return KillCam(context, *options); });
}

}  // namespace reel
