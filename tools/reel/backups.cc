// `reel backup` and `reel restore`.
#include "core/base/status.h"
#include "core/base/text.h"
#include "storage/db/backup.h"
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

absl::Status RestoreInto(const Context& context, const std::string& path) {
  if (context.service.data.empty()) {
    return WrongUsage("give --data DIR, where the store is to be made");
  }
  REEL_ASSIGN_OR_RETURN(const std::string directory, Restore(path, context.service.data));
  if (context.json) {
    PrintJson({{"data", directory}});
  } else {
    fmt::print("Restored the store to {}\n", Printable(directory));
  }
  return absl::OkStatus();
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
  restore.Examples({"reel restore monday.backup --data replays"});
  restore.Run([&context, path] { return RestoreInto(context, *path); });
}

}  // namespace reel
