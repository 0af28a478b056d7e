#include <chrono>
#include <thread>

#include "xxhash.h"

#include "cli/files/copy_steps.h"
#include "cli/files/files.h"
#include "cli/sources/match_time.h"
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
    if (!first) {
      first = tick;
      start = Clock::now();
    }
    const std::chrono::duration<double> due(static_cast<double>(tick - *first) / ticks_a_second);
    std::this_thread::sleep_for(due - (Clock::now() - start));
  };
}

// Gives what the service already has of this file. Fails if another recording has the id.
absl::StatusOr<std::optional<MatchInfo>> FindEarlierImport(Service& service,
                                                           const MatchHeader& header) {
  absl::StatusOr<MatchInfo> stored = service.Info(header.id);
  // A record token cannot look, so it sends everything, and the store sorts out what it has.
  if (absl::IsNotFound(stored.status()) || absl::IsPermissionDenied(stored.status())) {
    return std::nullopt;
  }
  REEL_RETURN_IF_ERROR(stored.status());
  if (stored->header.origin != header.origin) {
    return AlreadyExists("the id {} is taken by another recording; choose another with --match",
                         Quoted(header.id));
  }
  return *std::move(stored);
}

absl::Status SendFile(Service& service, const ImportFlags& flags, const MatchHeader& header,
                      uint64_t fingerprint, Tick last_stored) {
  REEL_ASSIGN_OR_RETURN(const FileSteps steps, OpenFileSteps(flags.file));
  // The same file makes the same writer and the same chunks, which the store takes only once.
  CopyOptions copy_options{.writer = fingerprint + kStateCodec};
  if (flags.speed > 0) {
    copy_options.pace = Pacer(header.tick_rate * flags.speed, last_stored);
    copy_options.cuts_kill_cams = true;
  }
  absl::Status status =
      RecordSteps(*steps.reader, header, service.NewSink(), copy_options).status();
  if (absl::IsDeadlineExceeded(status)) {
    return Unavailable("{} Import it again to finish.", Message(status));
  }
  return status;
}

absl::Status Import(const Context& context, const ImportFlags& flags) {
  if (IsSpoolOrDirectory(flags.file)) {
    if (!flags.match.empty() || flags.speed > 0 || !flags.least_delay.empty()) {
      return WrongUsage(
          "a spool fills its own match, so it takes no --match, --speed or --least-delay");
    }
    return ImportSpools(context, flags.file, flags.remove);
  }
  if (flags.remove) return WrongUsage("--remove is for spools");
  REEL_ASSIGN_OR_RETURN(const uint64_t fingerprint, Fingerprint(flags.file));
  REEL_ASSIGN_OR_RETURN(FileSteps steps, OpenFileSteps(flags.file));
  MatchHeader header = steps.reader->header();
  header.id = flags.match.empty() ? DefaultMatchId(flags.file) : flags.match;
  header.origin = fmt::format("{:016x}", fingerprint);
  if (!flags.least_delay.empty()) {
    REEL_ASSIGN_OR_RETURN(header.least_delay_seconds,
                          ParseLength("--least-delay", flags.least_delay));
  }

  // A dry run comes first, so that a fault on the last line leaves no half match holding the id.
  REEL_ASSIGN_OR_RETURN(const CopyResult copied,
                        RecordSteps(*steps.reader, header, NewCheckingSink()));
  std::vector<std::string> damage = std::move(steps.damage);
  damage.insert(damage.end(), steps.reader->damage().begin(), steps.reader->damage().end());

  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service,
                        context.service.Open(/*create=*/true));
  REEL_ASSIGN_OR_RETURN(const std::optional<MatchInfo> stored, FindEarlierImport(*service, header));
  const bool done_before = stored && stored->state == MatchState::kComplete;
  if (!done_before) {
    const Tick last_stored = stored && stored->ticks ? stored->ticks->to : -1;
    REEL_RETURN_IF_ERROR(SendFile(*service, flags, header, fingerprint, last_stored));
  }

  if (context.json) {
    PrintJson({{"match", header.id},
               {"ticks", copied.frames},
               {"first_tick", copied.ticks.from},
               {"last_tick", copied.ticks.to}});
  } else {
    fmt::print("{} {} as match {}\n", done_before ? "Already had all" : "Imported",
               Counted(copied.frames, "tick"), Quoted(header.id));
  }
  return ReportDamage(damage);
}

}  // namespace

void AddImport(Command& program, Context& context) {
  const auto flags = std::make_shared<ImportFlags>();
  Command verb = context.AddVerb(
      program, "import",
      "Record a trace, a .reel file or a spool; run again, it finishes what was cut off");
  verb.Add("FILE", "", flags->file, "A trace, a .reel file, a spool, or a directory of spools")
      .Required();
  verb.Add("--match", "ID", flags->match, "The match's id; by default, the file's name");
  verb.Add("--speed", "X", flags->speed, "Pace it, and cut its kill cams; 1 is like a live match")
      .Between(0.001, 1e6);
  verb.Add("--least-delay", "LENGTH", flags->least_delay,
           "Hold every spectator this far behind live");
  verb.Flag("--remove", flags->remove, "Remove each spool once it has nothing more to give");
  verb.Examples({"reel import duel.jsonl.zst", "reel import duel.reel --match final-3 --speed 1",
                 "reel import spools --remove"});
  verb.Run([&context, flags] { return Import(context, *flags); });
}

}  // namespace reel
