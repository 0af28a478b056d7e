#include <filesystem>

#include "cli/files/copy_steps.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "storage/repair/salvage.h"
#include "tools/reel/clip_saver.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct RecoverFlags {
  std::string file;
  std::string output;
  AudienceOption audience;
};

// Turns a reader's first error into damage and the end of the match. It cannot skip past the error,
// because a trace has no keyframes from which to go on.
class StopAtErrorReader final : public StepReader {
 public:
  explicit StopAtErrorReader(StepReader& reader) : reader_(reader) {}

  const MatchHeader& header() const override { return reader_.header(); }

  absl::StatusOr<bool> Next(Step& step) override {
    absl::StatusOr<bool> more = reader_.Next(step);
    for (const auto& [id, track] : reader_.tracks()) Declare(track);
    // What a later Reel could read is not damage, and must not be left behind as if it were.
    if (absl::IsUnimplemented(more.status()) || more.value_or(false)) return more;
    for (const std::string& damage : reader_.damage()) ReportDamage(damage);
    if (!more.ok()) ReportDamage(Message(more.status()));
    return false;
  }

 private:
  StepReader& reader_;
};

absl::Status RecoverStore(const Context& context) {
  REEL_ASSIGN_OR_RETURN(const SalvageResult salvaged, Salvage(context.service.data));
  const std::string kept = salvaged.damaged_store;
  if (context.json) {
    PrintJson({{"damage", salvaged.damage}, {"damaged_store", OrNull(kept)}});
  } else if (salvaged.damage.empty()) {
    fmt::print("The store is sound, and was left as it is\n");
  } else {
    fmt::print("Saved {} match{}; the damaged store is kept in {}\n", salvaged.matches,
               salvaged.matches == 1 ? "" : "es", Printable(kept));
  }
  return ReportDamage(salvaged.damage);
}

absl::Status Recover(const Context& context, const RecoverFlags& flags) {
  if (flags.file.empty() && flags.output.empty() && !context.service.data.empty()) {
    return RecoverStore(context);
  }
  if (flags.file.empty() || flags.output.empty()) {
    return WrongUsage("give FILE and -o OUT, or else --data DIR alone");
  }
  REEL_RETURN_IF_ERROR(OutputOptions{.audience = flags.audience}.Check(context, flags.output));
  REEL_RETURN_IF_ERROR(CheckIsNotSource(flags.output, flags.file));
  const AudienceOption audience = flags.audience.ForWholeMatch(FormatOf(flags.output).value());
  REEL_ASSIGN_OR_RETURN(FileSteps steps, OpenFileSteps(flags.file));
  StopAtErrorReader reader(*steps.reader);
  AudienceReader allowed(reader, audience.value());
  REEL_ASSIGN_OR_RETURN(const CopyResult copied,
                        WriteSteps(allowed, flags.output, {.is_private = audience.is_private()}));
  audience.WarnOfLeftOut(allowed.left_out());

  std::vector<std::string> damage = std::move(steps.damage);
  damage.insert(damage.end(), reader.damage().begin(), reader.damage().end());
  // The advice to run this very command is of no use here.
  for (std::string& line : damage) line = line.substr(0, line.rfind("; \"reel recover\""));
  for (const TickRange gap : copied.gaps) damage.push_back(DescribeGap(gap));
  if (context.json) {
    PrintJson({{"ticks", copied.frames},
               {"from_tick", copied.ticks.from},
               {"to_tick", copied.ticks.to},
               {"damage", damage}});
  } else if (flags.output != "-") {
    fmt::print("Saved {} ticks, from {} to {}, to {}\n", copied.frames, copied.ticks.from,
               copied.ticks.to, Printable(flags.output));
  }
  return ReportDamage(damage);
}

}  // namespace

void AddRecover(Command& program, Context& context) {
  const auto flags = std::make_shared<RecoverFlags>();
  Command verb =
      context.AddVerb(program, "recover", "Save all that is still sound in a file, or in a store");
  verb.Add("FILE", "", flags->file, "A cut-off or damaged .reel file or trace");
  verb.Add("-o,--output", "OUT", flags->output,
           "A .reel file or a trace, or - for a trace on standard output");
  flags->audience.AddTo(verb);
  verb.Examples(
      {"reel recover final-3.reel.partial -o final-3.reel", "reel recover --data replays"});
  verb.Run([&context, flags] { return Recover(context, *flags); });
}

}  // namespace reel
