#include <filesystem>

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

// Ends at the first fault, and does not fail. A trace has no keyframes from which to go on.
class UpToTheFault final : public StepReader {
 public:
  explicit UpToTheFault(StepReader& reader) : reader_(reader) {}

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
  REEL_ASSIGN_OR_RETURN(const Salvaged salvaged, Salvage(context.service.data));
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

absl::Status Recover(const Context& context, const RecoverFlags& options) {
  if (options.file.empty() && options.output.empty() && !context.service.data.empty())
    return RecoverStore(context);
  if (options.file.empty() || options.output.empty())
    return WrongUsage("give FILE and -o OUT, or else --data DIR alone");
  REEL_RETURN_IF_ERROR(FormatOptions{.audience = options.audience}.Check(context, options.output));
  REEL_RETURN_IF_ERROR(CheckIsNotSource(options.output, options.file));
  const AudienceOption audience = options.audience.ForWholeMatch(FormatOf(options.output).value());
  REEL_ASSIGN_OR_RETURN(FileSteps steps, OpenFileSteps(options.file));
  UpToTheFault reader(*steps.reader);
  AudienceReader allowed(reader, audience.value());
  REEL_ASSIGN_OR_RETURN(const Copied copied,
                        WriteSteps(allowed, options.output, {.is_private = audience.is_private()}));
  audience.Report(allowed.left_out());

  std::vector<std::string> damage = std::move(steps.damage);
  damage.insert(damage.end(), reader.damage().begin(), reader.damage().end());
  // The advice to run this very command is of no use here.
  for (std::string& line : damage) line = line.substr(0, line.rfind("; \"reel recover\""));
  for (const TickRange gap : copied.gaps) damage.push_back(Lost(gap));
  if (context.json) {
    PrintJson({{"ticks", copied.frames},
               {"from_tick", copied.ticks.from},
               {"to_tick", copied.ticks.to},
               {"damage", damage}});
  } else if (options.output != "-") {
    fmt::print("Saved {} ticks, from {} to {}, to {}\n", copied.frames, copied.ticks.from,
               copied.ticks.to, Printable(options.output));
  }
  return ReportDamage(damage);
}

}  // namespace

void AddRecover(Command& program, Context& context) {
  const auto options = std::make_shared<RecoverFlags>();
  Command verb =
      context.AddVerb(program, "recover", "Save all that is still sound in a file, or in a store");
  verb.Add("FILE", "", options->file, "A cut-off or damaged .reel file or trace");
  verb.Add("-o,--output", "OUT", options->output,
           "A .reel file or a trace, or - for a trace on standard output");
  options->audience.AddTo(verb);
  verb.Examples(
      {"reel recover final-3.reel.partial -o final-3.reel", "reel recover --data replays"});
  verb.Run([&context, options] { return Recover(context, *options); });
}

}  // namespace reel
