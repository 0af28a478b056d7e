#include <chrono>
#include <thread>

#include "cli/files/files.h"
#include "cli/sources/match_time.h"
#include "xxhash.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/payload_decoder.h"
#include "core/file/file_sink.h"
#include "core/port/input_bytes.h"
#include "tools/reel/context.h"
#include "tools/reel/import_spools.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct ImportFlags {
  std::string file;
  std::string match;
  double speed = 0;
  std::string least_delay;
  bool remove = false;
};

absl::StatusOr<uint64_t> Fingerprint(const std::string& path) {
  constexpr size_t kBlock = 1 << 20;
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  uint64_t hash = 0;
  for (uint64_t offset = 0; offset < input->size(); offset += kBlock) {
    REEL_ASSIGN_OR_RETURN(const std::string block, input->Read(offset, kBlock));
    hash = XXH3_64bits_withSeed(block.data(), block.size(), hash);
  }
  return hash;
}

// Sleeps until each tick is due. Those that an earlier run stored are not waited for.
std::function<void(Tick)> Pacer(double ticks_a_second, Tick stored) {
  using Clock = std::chrono::steady_clock;
  return [=, first = std::optional<Tick>(), start = Clock::time_point()](Tick tick) mutable {
    if (tick <= stored) return;
    if (!first) std::tie(first, start) = std::pair(tick, Clock::now());
    const std::chrono::duration<double> due(static_cast<double>(tick - *first) / ticks_a_second);
    std::this_thread::sleep_for(due - (Clock::now() - start));
  };
}

absl::Status Import(const Context& context, const ImportFlags& options) {
  if (IsSpoolOrDirectory(options.file)) {
    if (!options.match.empty() || options.speed > 0 || !options.least_delay.empty())
      return WrongUsage(
          "a spool fills its own match, so it takes no --match, --speed or --least-delay");
    return ImportSpools(context, options.file, options.remove);
  }
  if (options.remove) return WrongUsage("--remove is for spools");
  REEL_ASSIGN_OR_RETURN(const uint64_t fingerprint, Fingerprint(options.file));
  REEL_ASSIGN_OR_RETURN(FileSteps steps, OpenFileSteps(options.file));
  MatchHeader header = steps.reader->header();
  header.id = options.match.empty() ? DefaultMatchId(options.file) : options.match;
  header.origin = fmt::format("{:016x}", fingerprint);
  if (!options.least_delay.empty()) {
    REEL_ASSIGN_OR_RETURN(header.least_delay_seconds,
                          ParseLength("--least-delay", options.least_delay));
  }

  // A dry run comes first, so that a fault on the last line leaves no half match holding the id.
  REEL_ASSIGN_OR_RETURN(const Copied copied, RecordSteps(*steps.reader, header, NewCheckingSink()));
  std::vector<std::string> damage = std::move(steps.damage);
  damage.insert(damage.end(), steps.reader->damage().begin(), steps.reader->damage().end());

  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service,
                        context.service.Open(/*create=*/true));
  const absl::StatusOr<MatchInfo> stored = service->Info(header.id);
  // A record token cannot look, so it sends everything, and the store sorts out what it has.
  if (!stored.ok() && !absl::IsNotFound(stored.status()) &&
      !absl::IsPermissionDenied(stored.status()))
    return stored.status();
  if (stored.ok() && stored->header.origin != header.origin) {
    return AlreadyExists("the id {} is taken by another recording; choose another with --match",
                         Quoted(header.id));
  }
  const bool done_before = stored.ok() && stored->state == MatchState::kComplete;
  if (!done_before) {
    // The same file makes the same writer and the same chunks, which the store takes only once.
    const WriterId writer = fingerprint + kStateCodec;
    const Tick reached = stored.ok() && stored->ticks ? stored->ticks->to : -1;
    REEL_ASSIGN_OR_RETURN(steps, OpenFileSteps(options.file));
    const auto pace =
        options.speed > 0 ? Pacer(header.tick_rate * options.speed, reached) : nullptr;
    const absl::Status status =
        RecordSteps(*steps.reader, header, service->NewSink(),
                    {.writer = writer, .pace = pace, .cuts_kill_cams = options.speed > 0})
            .status();
    if (absl::IsDeadlineExceeded(status))
      return Unavailable("{} Import it again to finish.", Message(status));
    REEL_RETURN_IF_ERROR(status);
  }

  if (context.json) {
    PrintJson({{"match", header.id},
               {"ticks", copied.frames},
               {"first_tick", copied.ticks.from},
               {"last_tick", copied.ticks.to}});
  } else {
    fmt::print("{} {} ticks as match {}\n", done_before ? "Already had all" : "Imported",
               copied.frames, Quoted(header.id));
  }
  return ReportDamage(damage);
}

}  // namespace

void AddImport(Command& program, Context& context) {
  const auto options = std::make_shared<ImportFlags>();
  Command verb = context.AddVerb(
      program, "import",
      "Record a trace, a .reel file or a spool; run again, it finishes what was cut off");
  verb.Add("FILE", "", options->file, "A trace, a .reel file, a spool, or a directory of spools")
      .Required();
  verb.Add("--match", "ID", options->match, "The match's id; by default, the file's name");
  verb.Add("--speed", "X", options->speed, "Pace it, and cut its kill cams; 1 is like a live match")
      .Between(0.001, 1e6);
  verb.Add("--least-delay", "LENGTH", options->least_delay,
           "Hold every spectator this far behind live");
  verb.Flag("--remove", options->remove, "Remove each spool once it has nothing more to give");
  verb.Examples({"reel import duel.jsonl.zst", "reel import duel.reel --match final-3 --speed 1",
                 "reel import spools --remove"});
  verb.Run([&context, options] { return Import(context, *options); });
}

}  // namespace reel
