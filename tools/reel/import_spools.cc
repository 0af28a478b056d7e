#include "tools/reel/import_spools.h"

#include <algorithm>
#include <filesystem>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/file/file_blocks.h"
#include "core/file/spool.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

namespace fs = std::filesystem;

void PrintImportedSpool(const ImportedSpool& spool) {
  std::string what = "what was left";
  if (spool.ticks) what = fmt::format("ticks {} to {}", spool.ticks->from, spool.ticks->to);
  fmt::print("Imported {} of match {}\n", what, Quoted(spool.match));
}

Json JsonOf(const ImportedSpool& spool) {
  const TickRange ticks = spool.ticks.value_or(TickRange{0, -1});
  return {{"match", spool.match},
          {"ticks", ticks.to - ticks.from + 1},
          {"first_tick", spool.ticks ? Json(ticks.from) : Json()},
          {"last_tick", spool.ticks ? Json(ticks.to) : Json()}};
}

}  // namespace

bool IsSpoolOrDirectory(const std::string& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) return true;
  const absl::StatusOr<std::shared_ptr<InputBytes>> input = InputBytes::OfFile(path);
  if (!input.ok()) return false;
  const std::string front = (*input)->Read(0, kPreambleBytes + kBlockHeadBytes).value_or("");
  return KindOf(front) == &kSpoolFile;
}

absl::Status ImportSpools(const Context& context, const std::string& path, bool remove) {
  std::error_code ignored;
  const bool is_directory = fs::is_directory(path, ignored);
  std::vector<fs::path> spools = {path};
  if (is_directory) {
    REEL_ASSIGN_OR_RETURN(spools, SpoolsIn(path));
    if (spools.empty()) Warn(Printable(path) + " has no spools that their recorders have left");
  }
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service,
                        context.service.Open(/*create=*/true));
  Json json = Json::array();
  std::vector<std::string> damage;
  for (const fs::path& spool : spools) {
    const absl::StatusOr<ImportedSpool> imported = service->ImportSpool(spool);
    const bool done =
        imported.ok() ? imported->damage.empty() : absl::IsNotFound(imported.status());
    if (remove && done && !Spool::IsInUse(spool)) fs::remove(spool, ignored);
    if (imported.ok()) {
      damage.insert(damage.end(), imported->damage.begin(), imported->damage.end());
      if (context.json) {
        json.push_back(JsonOf(*imported));
      } else {
        PrintImportedSpool(*imported);
      }
    } else if (is_directory && !absl::IsDeadlineExceeded(imported.status())) {
      damage.push_back(Message(imported.status()));
    } else {
      return imported.status();
    }
  }
  if (context.json) PrintJson(is_directory ? json : json.front());
  return ReportDamage(damage);
}

}  // namespace reel
