// `reel backup` and `reel restore`.
#include "cli/erasure/restored_store.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "storage/db/backup.h"
#include "storage/repair/erasure_folder.h"
#include "storage/repair/restore.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

// `shard` is negative if none was given.
absl::Status BackUp(const Context& context, const std::string& path, int64_t shard) {
  if (path == "-") {
    return WrongUsage("a backup is written to a file, so that it appears whole or not at all");
  }
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  std::optional<uint32_t> chosen_shard;
  if (shard >= 0) chosen_shard = static_cast<uint32_t>(shard);
  REEL_RETURN_IF_ERROR(service->Backup({path, chosen_shard}));
  std::error_code ignored;
  const uint64_t bytes = std::filesystem::file_size(path, ignored);
  if (context.json) {
    PrintJson({{"file", path}, {"bytes", bytes}});
  } else {
    fmt::print("Saved the store to {} ({})\n", Printable(path), FormatBytes(bytes));
  }
  return absl::OkStatus();
}

// A service that had never erased anyone must still be restorable from its backup alone.
absl::Status ReportLostErasures(const std::filesystem::path& store, const std::string& folder) {
  const std::string cause =
      fmt::format("the service listed its erasures in {}, which is not here", Printable(folder));
  REEL_ASSIGN_OR_RETURN(const bool erases_players, HasErasures(store));
  if (erases_players) {
    return FailedPrecondition(
        "{}, so players who were erased after this backup would be back; give a copy of that "
        "folder as --erasures, or an empty folder if there were none",
        cause);
  }
  Warn(fmt::format(
      "{}; if a player was erased after this backup, restore it again with a copy of that folder "
      "as --erasures",
      cause));
  return absl::OkStatus();
}

// Looks in each folder where the erasures since the backup may be listed.
absl::StatusOr<std::vector<v1::Erasure>> FindErasures(const Context& context, const Config& config,
                                                      const std::string& given,
                                                      const std::filesystem::path& store,
                                                      const internal::BackupOrigin& origin) {
  std::vector<v1::Erasure> erasures;
  bool found_any = false;
  const std::string beside = ErasureFolderOf(context.service.data);
  for (const std::string& folder : {given, config.erasures, origin.erasures(), beside}) {
    if (folder.empty()) continue;
    const absl::StatusOr<std::vector<v1::Erasure>> listed = LoadErasures(folder);
    if (absl::IsNotFound(listed.status()) && folder != given) continue;
    REEL_RETURN_IF_ERROR(listed.status());
    found_any = true;
    erasures.insert(erasures.end(), listed->begin(), listed->end());
  }
  if (!found_any && !origin.erasures().empty()) {
    REEL_RETURN_IF_ERROR(ReportLostErasures(store, origin.erasures()));
  }
  return erasures;
}

absl::Status RestoreInto(const Context& context, const std::string& path,
                         const std::string& erasure_folder) {
  if (context.service.data.empty()) {
    return WrongUsage("give --data DIR, where the store is to be made");
  }
  Config config;
  if (!context.service.config.empty()) {
    REEL_ASSIGN_OR_RETURN(config, LoadConfig(context.service.config));
  }
  ReappliedErasures again;
  const auto erase_again = [&](const std::filesystem::path& store,
                               const internal::BackupOrigin& origin) {
    REEL_ASSIGN_OR_RETURN(std::vector<v1::Erasure> erasures,
                          FindErasures(context, config, erasure_folder, store, origin));
    REEL_ASSIGN_OR_RETURN(again,
                          ReapplyErasures(store, std::move(erasures), origin, config.archive));
    return absl::OkStatus();
  };
  REEL_ASSIGN_OR_RETURN(const std::string directory,
                        Restore(path, context.service.data, erase_again));
  if (context.json) {
    PrintJson({{"data", directory}, {"erasures", again.erasures}, {"rewritten", again.matches}});
  } else {
    fmt::print("Restored the store to {}\n", Printable(directory));
    if (again.erasures > 0) {
      fmt::print("Applied {} again, which rewrote {}\n", Counted(again.erasures, "erasure"),
                 Counted(again.matches.size(), "match"));
    }
  }
  if (again.needs_new_log) {
    Warn(
        "this shard can only start a new log, since it has been changed; to join a running "
        "cluster, use a newer backup");
  }
  return ReportDamage(again.damage);
}

}  // namespace

void AddBackups(Command& program, Context& context) {
  const auto path = std::make_shared<std::string>();
  Command backup =
      context.AddVerb(program, "backup", "Save a whole store to one file, while it runs");
  backup.Add("-o,--output", "FILE", *path, "Where to save it").Required();
  const auto shard = std::make_shared<int64_t>(-1);
  backup.Add("--shard", "N", *shard, "Of a cluster, which is saved a shard at a time")
      .Between(0, UINT16_MAX);
  backup.Examples({"reel backup -o monday.backup", "reel backup --shard 2 -o shard-2.backup"});
  backup.Run([&context, path, shard] { return BackUp(context, *path, *shard); });

  Command restore = context.AddVerb(program, "restore", "Make a store from a backup");
  restore.Add("FILE", "", *path, "What \"reel backup\" saved").Required();
  const auto erasures = std::make_shared<std::string>();
  restore.Add("--erasures", "DIR", *erasures,
              "A copy of the folder where the service lists its erasures, if that is not here");
  restore.Examples({"reel restore monday.backup --data replays"});
  restore.Run([&context, path, erasures] { return RestoreInto(context, *path, *erasures); });
}

}  // namespace reel
