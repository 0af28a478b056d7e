// `reel map add`, `list` and `remove`.
#include <algorithm>
#include <tuple>

#include "cli/sources/match_filters.h"
#include "core/base/status.h"
#include "core/model/levels.h"
#include "services/config/time_text.h"
#include "tools/reel/context.h"
#include "tools/reel/level_file.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct MapFlags {
  std::string map;
  std::string version;
  std::string file;
  bool replace = false;
};

Json LevelToJson(const LevelInfo& level) {
  return {{"map", level.map},     {"version", level.version},     {"sha256", level.sha256},
          {"bytes", level.bytes}, {"triangles", level.triangles}, {"added_ms", level.added_ms}};
}

absl::Status StoreLevel(const Context& context, const MapFlags& flags) {
  using enum AddLevelRequest::IfStored;
  const v1::LevelId id = LevelIdOf(flags.map, flags.version);
  if (const absl::Status valid = Validate(id); !valid.ok()) return WrongUsage(Message(valid));
  AddLevelRequest request{
      .map = flags.map, .version = flags.version, .if_stored = flags.replace ? kReplace : kCompare};
  REEL_ASSIGN_OR_RETURN(request.glb, ReadLevelFile(flags.file));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service,
                        context.service.Open(/*create=*/true));
  const absl::StatusOr<LevelInfo> level = service->AddLevel(request);
  if (absl::IsAlreadyExists(level.status())) {
    return AlreadyExists("{}; give this one a new --version, or use --replace",
                         Message(level.status()));
  }
  REEL_RETURN_IF_ERROR(level.status());
  if (context.json) {
    PrintJson(LevelToJson(*level));
  } else {
    fmt::print("Stored the level of {}: {}, {}\n", Describe(id),
               Counted(level->triangles, "triangle"), FormatBytes(level->bytes));
  }
  return absl::OkStatus();
}

absl::Status PrintLevels(const Context& context) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(std::vector<LevelInfo> levels, service->Levels());
  std::ranges::sort(levels, {},
                    [](const LevelInfo& one) { return std::tie(one.map, one.added_ms); });
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows = {
      {"MAP", "VERSION", "TRIANGLES", "SIZE", "ADDED (UTC)"}};
  for (const LevelInfo& level : levels) {
    json.push_back(LevelToJson(level));
    rows.push_back({level.map, level.version.empty() ? "(any)" : level.version,
                    std::to_string(level.triangles), FormatBytes(level.bytes),
                    FormatWhen(level.added_ms)});
  }
  if (context.json) {
    PrintJson(json);
  } else if (levels.empty()) {
    Warn("no levels are stored");
  } else {
    PrintTable(rows);
  }
  return absl::OkStatus();
}

absl::Status RemoveStoredLevel(const Context& context, const MapFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  REEL_RETURN_IF_ERROR(service->RemoveLevel(flags.map, flags.version));
  if (context.json) {
    PrintJson({{"map", flags.map}, {"version", flags.version}});
  } else {
    fmt::print("Removed the level of {}\n", Describe(LevelIdOf(flags.map, flags.version)));
  }
  return absl::OkStatus();
}

}  // namespace

void AddMap(Command& program, Context& context) {
  const auto flags = std::make_shared<MapFlags>();
  Command map = context.AddVerb(program, "map", "Add, list or remove the geometry of maps");
  map.Examples({"reel map add dust dust.glb --version 7", "reel map list"});
  map.Run([] { return WrongUsage(R"(say add, list or remove; see "reel map --help")"); });

  Command add = context.AddVerb(map, "add", "Store a map's geometry, for the viewer and videos");
  add.Add("NAME", "", flags->map, "The map, as its matches name it").Required();
  add.Add("FILE", "", flags->file, kLevelFileHelp).Required();
  add.Add("--version", "V", flags->version,
          "Use it only for matches with this map_version, and not for every version");
  add.Flag("--replace", flags->replace, "Replace the level that is stored for that version");
  add.Examples({"reel map add dust dust.glb --version 7", "reel map add oa_dm1 maps/oa_dm1.bsp"});
  add.Run([&context, flags] { return StoreLevel(context, *flags); });

  Command list = context.AddVerb(map, "list", "List the levels that are stored");
  list.Examples({"reel map list"});
  list.Run([&context] { return PrintLevels(context); });

  Command remove = context.AddVerb(map, "remove", "Remove a level");
  remove.Add("NAME", "", flags->map, "The map").Required();
  remove.Add("--version", "V", flags->version, "The version that it was added with");
  remove.Examples({"reel map remove dust --version 7"});
  remove.Run([&context, flags] { return RemoveStoredLevel(context, *flags); });
}

}  // namespace reel
