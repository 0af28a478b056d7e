

#include "cli/files/copy_steps.h"
#include "cli/parallel.h"
#include "cli/sources/match_filters.h"
#include "cli/temporary_directory.h"
#include "core/base/status.h"
#include "core/codec/clip_reader.h"
#include "core/codec/merger.h"
#include "core/file/file_blocks.h"
#include "reel/embedded.h"
#include "storage/repair/restore.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct Verdict {
  uint64_t ticks = 0;
  size_t gaps = 0;
  std::vector<std::string> damage;
};

absl::StatusOr<Verdict> DecodeEveryTick(const OpenedSource& opened) {
  std::vector<std::string> damage = opened.info.damage;
  CopyResult decoded;
  if (opened.info.ticks) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                          ClipReader::Open(opened.source->Read({.match = opened.match()})));
    Merger merger(reader->header().schema);
    Step step;
    while (true) {
      REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
      if (!more) break;
      REEL_RETURN_IF_ERROR(merger.Apply(step));
      decoded.Count(step);
    }
    damage.insert(damage.end(), reader->damage().begin(), reader->damage().end());
  }
  // A gap that the match itself declares is part of a sound recording.
  return Verdict{decoded.frames, std::max(decoded.gaps.size(), opened.info.gaps.size()),
                 std::move(damage)};
}

absl::Status VerifyMatch(const Context& context, const std::string& source) {
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(source, Scan::kAlways));
  REEL_ASSIGN_OR_RETURN(const Verdict verdict, DecodeEveryTick(opened));
  const auto& [ticks, gaps, damage] = verdict;
  if (context.json) {
    PrintJson({{"match", opened.match()},
               {"sound", damage.empty()},
               {"ticks", ticks},
               {"gaps", gaps},
               {"damage", damage}});
  } else {
    fmt::print("{}: {} ticks decode, with {}\n", damage.empty() ? "Sound" : "Damaged", ticks,
               Counted(gaps, "gap"));
  }
  return ReportDamage(damage);
}

struct BackupVerdict : Verdict {
  size_t matches = 0;
  size_t archived = 0;  // Of those, how many could not be read for want of --config.
};

// The only way to know that a backup can be restored is to restore it.
absl::StatusOr<BackupVerdict> RestoreAndDecode(const Context& context, const std::string& path) {
  const TemporaryDirectory temporary;
  BackupVerdict total;
  const absl::StatusOr<std::filesystem::path> restored = Restore(path, temporary / "store");
  if (absl::IsDataLoss(restored.status())) {
    return BackupVerdict{{.damage = {Message(restored.status())}}};
  }
  REEL_RETURN_IF_ERROR(restored.status());
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Service> service,
                        OpenStore(*restored, {.create = false, .config = context.service.config}));
  REEL_ASSIGN_OR_RETURN(const std::vector<MatchInfo> matches,
                        ListAll(*service, MatchQuery{.with_links = true}));

  const auto decode = [&](const MatchInfo& listed) -> absl::StatusOr<Verdict> {
    REEL_ASSIGN_OR_RETURN(MatchInfo info, service->Info(listed.header.id));
    return DecodeEveryTick({service, std::move(info)});
  };
  const auto add = [&](const MatchInfo& match, const absl::StatusOr<Verdict>& verdict) {
    if (!match.link) ++total.matches;
    if (absl::IsUnavailable(verdict.status())) return verdict.status();
    const std::string where = "match " + Quoted(match.header.id);
    if (verdict.ok()) {
      total.ticks += verdict->ticks;
      total.gaps += verdict->gaps;
      for (const std::string& damage : verdict->damage) {
        total.damage.push_back(fmt::format("{}: {}", where, damage));
      }
    } else if (absl::IsFailedPrecondition(verdict.status())) {
      if (!match.link) ++total.archived;
    } else if (!absl::IsNotFound(verdict.status())) {  // A link may expire meanwhile.
      total.damage.push_back(Message(At(where, verdict.status())));
    }
    return absl::OkStatus();
  };
  REEL_RETURN_IF_ERROR(ForEachInParallel(matches, "matches decoded", decode, add));
  return total;
}

absl::Status VerifyBackup(const Context& context, const std::string& path) {
  REEL_ASSIGN_OR_RETURN(const BackupVerdict verdict, RestoreAndDecode(context, path));
  const bool is_sound = verdict.damage.empty();
  if (context.json) {
    PrintJson({{"sound", is_sound},
               {"matches", verdict.matches},
               {"archived", verdict.archived},
               {"ticks", verdict.ticks},
               {"gaps", verdict.gaps},
               {"damage", verdict.damage}});
  } else if (is_sound || verdict.matches > 0) {
    fmt::print("{}: the backup restores, and {} ticks of its {} decode\n",
               is_sound ? "Sound" : "Damaged", verdict.ticks, Counted(verdict.matches, "match"));
  } else {
    fmt::print("Damaged: the backup cannot be restored\n");
  }
  if (verdict.archived > 0) {
    Warn(fmt::format("the ticks of {} are in the archive, and are checked only with --config",
                     Counted(verdict.archived, "match")));
  }
  return ReportDamage(verdict.damage);
}

bool IsBackup(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  const absl::StatusOr<std::shared_ptr<InputBytes>> input = InputBytes::OfFile(path);
  constexpr size_t kFrontBytes = 64;
  return input.ok() && KindOf((*input)->Read(0, kFrontBytes).value_or("")) == &kBackupFile;
}

absl::Status Verify(const Context& context, const std::string& source) {
  return IsBackup(source) ? VerifyBackup(context, source) : VerifyMatch(context, source);
}

}  // namespace

void AddVerify(Command& program, Context& context) {
  const auto source = std::make_shared<std::string>();
  Command verb = context.AddVerb(program, "verify", "Check every byte, and decode every tick");
  verb.Add("SOURCE", "", *source, "A match id, a .reel file, a trace or a backup").Required();
  verb.Examples(
      {"reel verify final-3.reel", "reel verify final-3 --json", "reel verify monday.backup"});
  verb.Run([&context, source] { return Verify(context, *source); });
}

}  // namespace reel
