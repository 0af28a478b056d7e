#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "cli/files/copy_steps.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/trace/trace.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct RecordFlags {
  std::string match;
  std::string spool_directory;
};

// Gives whatever has come, without waiting for a whole block. It is empty at the end.
absl::StatusOr<std::string> ReadStandardInput() {
  std::string bytes(64 << 10, '\0');
  const ssize_t size = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (size < 0) return Unavailable("cannot read it: {}", std::generic_category().message(errno));
  bytes.resize(size);
  return bytes;
}

// Records until the trace ends, or until the recording stops for good. Any other fault in the input
// is returned once the ticks before it have been recorded.
absl::Status RecordLines(StepReader& trace, Recorder& recorder, CopyResult& recorded) {
  for (Step step;;) {
    REEL_ASSIGN_OR_RETURN(const bool more, trace.Next(step));
    if (!more) return absl::OkStatus();
    std::swap(step.on(kMainTrack), recorder.On(kMainTrack));
    if (step.after_gap) recorder.MarkGap();
    // The trace has been checked, and whatever else is left out comes as a warning.
    recorder.Commit(step.tick).IgnoreError();
    REEL_RETURN_IF_ERROR(recorder.status());
    recorded.Count(step);
    // This holds back input that outruns the encoder. It does not wait for the service, since the
    // game would then wait too.
    recorder.WaitForRoom(Duration(0)).IgnoreError();
  }
}

absl::Status Record(const Context& context, const RecordFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service,
                        context.service.Open(/*create=*/true));
  uint64_t skipped_lines = 0;
  const auto on_bad_line = [&](const absl::Status& fault) {
    ++skipped_lines;
    Warn(Message(fault) + "; the line is skipped");
  };
  REEL_ASSIGN_OR_RETURN(
      const std::unique_ptr<StepReader> trace,
      OpenLiveTrace("standard input", ReadStandardInput, flags.match, on_bad_line));

  Recorder recorder(trace->header(), service->NewSink(),
                    {.spool_directory = flags.spool_directory,
                     .on_warning = [](const absl::Status& warning) { Warn(Message(warning)); }});
  CopyResult recorded;
  const absl::Status input = RecordLines(*trace, recorder, recorded);
  if (input.ok() && recorded.frames == 0) return InvalidArgument("standard input has no ticks");
  if (input.ok()) recorder.End();
  REEL_RETURN_IF_ERROR(recorder.Flush());
  REEL_RETURN_IF_ERROR(input);

  if (context.json) {
    PrintJson({{"match", flags.match},
               {"ticks", recorded.frames},
               {"first_tick", recorded.ticks.from},
               {"last_tick", recorded.ticks.to},
               {"skipped_lines", skipped_lines}});
  } else {
    fmt::print("Recorded {} as match {}\n", Counted(recorded.frames, "tick"), Quoted(flags.match));
  }
  const bool is_whole = skipped_lines == 0 && recorder.dropped_windows() == 0;
  return is_whole ? absl::OkStatus() : DoneWithDamage();
}

}  // namespace

void AddRecord(Command& program, Context& context) {
  const auto flags = std::make_shared<RecordFlags>();
  Command verb =
      context.AddVerb(program, "record", "Record a live match from a trace on standard input");
  verb.Add("--match", "ID", flags->match, "The match's id").Required();
  verb.Add("--spool", "DIR", flags->spool_directory,
           "Where data waits in an outage; by default, reel/spool in the user's state directory");
  verb.Examples({"reel record --match final-3 < duel.jsonl"});
  verb.Run([&context, flags] { return Record(context, *flags); });
}

}  // namespace reel
