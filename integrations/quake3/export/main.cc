// reel-to-dm71: turns .reel files of OpenArena matches into demos that the game plays.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "fmt/format.h"

#include "integrations/quake3/export/demo_writer.h"
#include "integrations/quake3/game/schema.h"
#include "integrations/quake3/game/text.h"
#include "integrations/quake3/game/world_reader.h"

namespace reel::quake3 {
namespace {

namespace fs = std::filesystem;

// As for Reel's other programs.
enum ExitCode { kDone = 0, kFailed = 1, kWrongUsage = 2, kDamaged = 3 };

std::string TagOf(const reel_header& header, std::string_view key) {
  for (size_t i = 0; i < reel_list_count(header.tags); ++i) {
    const reel_pair& tag = *reel_pair_at(header.tags, i);
    if (tag.key == key) return tag.value;
  }
  return "";
}

// Gives the id of the player who has this id or this name, or else of the clip's subject.
std::string ChoosePlayer(const reel_match_info& match, const std::string& given) {
  const std::string wanted = given.empty() ? TagOf(*match.header, "reel.subject") : given;
  std::vector<std::string> named;
  std::string choices;
  for (size_t i = 0; i < reel_list_count(match.players); ++i) {
    const reel_roster_entry& entry = *reel_roster_entry_at(match.players, i);
    if (entry.player == wanted) return entry.player;
    if (!wanted.empty() && entry.name == wanted) named.emplace_back(entry.player);
    choices += fmt::format("\n  {}  {}", PlainName(entry.player), PlainName(entry.name));
  }
  if (named.size() == 1) return named.front();

  if (choices.empty()) throw std::runtime_error("it has no players");

  std::string problem = "it is about no one player";
  if (!wanted.empty()) {
    problem = fmt::format("{} player is called \"{}\"", named.empty() ? "no" : "more than one",
                          PlainName(wanted));
  }
  throw std::runtime_error(fmt::format("{}. Give --player one of these:{}", problem, choices));
}

void WriteDemo(WorldReader& reader, const std::string& player, const fs::path& path) {
  std::ofstream file(path, std::ios::binary);
  DemoWriter demo(file);
  while (file && reader.Next()) {
    const World& world = reader.world();
    const PlayerState* view = world.StateOf(player);
    // The engine sets this string last, as it finishes loading a map.
    const bool has_loaded = world.texts.contains(config::kServerInfo);
    if (view != nullptr && has_loaded) demo.Add(world, *view);
  }
  demo.Finish();
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write the demo");
  if (demo.frame_count() == 0) {
    throw std::runtime_error(
        "it lacks that player's view. Either they were not in the game, or this is a kill cam, "
        "which has only the killer's view");
  }
}

// The demo appears whole or not at all.
ExitCode Convert(const fs::path& input, const fs::path& output, const std::string& player) {
  const Handle<reel_source> source = Open<reel_source>(reel_open_file, input.c_str());
  const Handle<reel_list> found = Open<reel_list>(reel_find_match, source.get(), nullptr);
  const reel_match_info& match = *reel_match_at(found.get(), 0);
  if (std::string_view(match.header->game) != kGameName) {
    throw std::runtime_error("it is not a match of OpenArena");
  }
  for (size_t i = 0; i < reel_list_count(match.damage); ++i) {
    fmt::print(stderr, "reel-to-dm71: {}\n", reel_text_at(match.damage, i));
  }
  const std::string id = ChoosePlayer(match, player);
  WorldReader reader = WorldReader::OfWholeFile(source.get());

  const fs::path partial = fmt::format("{}.{}.partial", output.string(), getpid());
  try {
    WriteDemo(reader, id, partial);
    fs::rename(partial, output);
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
  fmt::print("{}\n", output.string());

  const size_t holes = reel_list_count(match.gaps) + reel_list_count(match.damage) +
                       reel_list_count(reel_get_replay(reader.player())->damage);
  if (holes == 0) return kDone;
  fmt::print(stderr, "reel-to-dm71: {}: ticks are missing, and the demo stands still for them\n",
             input.string());
  return kDamaged;
}

int Main(int count, char** arguments) {
  std::vector<fs::path> inputs;
  std::string output;
  std::string player;
  CLI::App app("Turns .reel files of OpenArena matches into demos that the game plays.",
               "reel-to-dm71");
  app.set_version_flag("--version", fmt::format("reel-to-dm71 {}", reel_version()));
  app.add_option("FILE", inputs, "What `reel export`, `reel killcam` or `reel highlights` saved")
      ->required();
  app.add_option(
      "--player", player,
      "Whose view it shows, by name or id. By default, the player whom the clip is about");
  app.add_option("-o,--output", output,
                 "The demo, ending in .dm_71, or a folder for them. By default, beside each FILE");
  app.footer(
      "Examples:\n"
      "  reel-to-dm71 best/*.reel -o ~/.openarena/baseoa/demos\n"
      "  reel-to-dm71 match.reel --player Sarge -o sarge.dm_71");
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kWrongUsage;
  }
  const bool is_one_demo = output.ends_with(kDemoExtension);
  if (is_one_demo && inputs.size() > 1) {
    fmt::print(stderr, "reel-to-dm71: for several files, --output must be a folder\n");
    return kWrongUsage;
  }

  ExitCode result = kDone;
  for (const fs::path& input : inputs) {
    try {
      fs::path demo = fs::path(input).replace_extension(kDemoExtension);
      if (is_one_demo) {
        demo = output;
      } else if (!output.empty()) {
        demo = output / demo.filename();
      }
      fs::create_directories(fs::absolute(demo).parent_path());
      if (fs::exists(demo) && fs::equivalent(input, demo)) {
        throw std::runtime_error("the demo would replace it");
      }
      const ExitCode code = Convert(input, demo, player);
      if (result == kDone) result = code;
    } catch (const std::exception& error) {
      // Reel's own messages name the file already.
      const bool names_file = std::string(error.what()).find(input) != std::string::npos;
      fmt::print(stderr, "reel-to-dm71: {}{}\n", names_file ? "" : input.string() + ": ",
                 error.what());
      result = kFailed;
    }
  }
  return result;
}

}  // namespace
}  // namespace reel::quake3

int main(int count, char** arguments) { return reel::quake3::Main(count, arguments); }
