#include "tests/support/ranked.h"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "fmt/format.h"

#include "storage/match/store.h"
#include "tests/support/checks.h"

namespace reel::test {
namespace {

constexpr int kRankedPlayers = 10;
constexpr EntityId kRankedMine = 50;

RankedPlayer PlayerIn(const RankedMatch& match, int place) {
  if (place == 0) return match.first_player;
  const std::string number = std::to_string(place);
  return {"acct-" + number, "Player " + number, "Player " + number, "198.51.100." + number};
}

Event RankedKill(const RankedMatch& match, int number) {
  const bool red_kills = number % 2 == 0;
  return {.type = "kill",
          .actor = PlayerIn(match, red_kills ? 0 : 7).id,
          .target = PlayerIn(match, (red_kills ? 5 : 0) + number % 5).id,
          .data = {{"headshot", number % 3 == 0}}};
}

}  // namespace

void Ranked::Record(std::unique_ptr<ChunkSink> sink, const RankedMatch& match) const {
  const RankedPlayer& first = match.first_player;
  Recorder recorder({.id = match.id,
                     .game = "breach",
                     .map = match.map,
                     .start_ms = match.start_ms,
                     .tick_rate = 20,
                     .schema = schema,
                     .tags = {{"captain", first.id}},
                     .unindexed = {"chat"},
                     .private_tags = {{"host", "eu-7.internal"}, {"reported", first.id}}},
                    std::move(sink), {.writer = 1, .history_seconds = 10});
  const TrackId red = Must(recorder.AddTrack({.name = "red", .audience = "team:red"}));
  const TrackId second = Must(recorder.AddTrack({.name = "gun 1", .audience = "player:acct-1"}));
  std::optional<TrackId> own;
  if (first.id != kErased.id) {
    own = Must(recorder.AddTrack({.name = "gun 0", .audience = "player:" + first.id}));
  }

  for (Tick tick = 0; tick <= kLastTick; ++tick) {
    for (int place = 0; place < kRankedPlayers; ++place) {
      const RankedPlayer who = PlayerIn(match, place);
      const EntityId entity = place + 1;
      recorder.Set(entity, player, who.id);
      recorder.Set(entity, name, tick < 300 ? who.first_name : who.later_name);
      recorder.Set(entity, team, place < 5 ? "red" : "blue");
      recorder.Set(entity, address, who.address);
      recorder.Set(entity, x, XAt(entity, tick));
    }
    recorder.On(red).Set(kRankedMine, owner, first.id);
    recorder.On(second).Set(2, ammo, tick % 31);
    if (own) recorder.On(*own).Set(1, ammo, tick % 17);
    if (tick % 50 == 40) recorder.Emit(RankedKill(match, static_cast<int>(tick / 50)));
    if (tick == 345) {
      recorder.Emit({.type = "chat",
                     .actor = "acct-2",
                     .data = {{"text", "nice shot, " + first.later_name + "!"}}});
      Must(recorder.Share({.name = "ace",
                           .ticks = {300, 340},
                           .viewers = {"player:" + first.id, "team:blue"},
                           .subject = first.id,
                           .title = "An ace by " + first.later_name},
                          [](const Frame& /*frame*/, EntityId entity) { return entity <= 2; }));
    }
    Must(recorder.Commit(tick));
  }
  recorder.End();
  Must(recorder.Flush());
}

std::set<std::string> LeaverIn(std::string_view bytes) {
  std::set<std::string> found;
  for (const char* text : {"90417733", "ofia Quill", "ofia quill", "renfeather", "203.0.113.77"}) {
    if (bytes.find(text) != std::string_view::npos) found.emplace(text);
  }
  return found;
}

std::set<std::string> LeaverInFiles(const std::string& directory) {
  std::set<std::string> found;
  std::error_code error;
  // A running service may delete a file at any moment.
  for (std::filesystem::recursive_directory_iterator file(directory, error);
       !error && file != end(file); file.increment(error)) {
    if (std::error_code gone; !file->is_regular_file(gone)) continue;
    const std::ifstream in(file->path(), std::ios::binary);
    for (const std::string& text : LeaverIn((std::ostringstream() << in.rdbuf()).str())) {
      found.insert(file->path().string() + ": " + text);
    }
  }
  if (error) found.insert(directory + ": " + error.message());
  return found;
}

std::set<std::string> LeaverInKeys(const std::string& directory) {
  std::set<std::string> found;
  const std::unique_ptr<Store> store = Must(Store::Open(directory));
  for (char letter = 'A'; letter <= 'z'; ++letter) {  // Every key starts with one.
    const std::string prefix(1, letter);
    Must(store->database().Scan(prefix, [&](std::string_view key, std::string_view value) {
      const std::string pair = std::string(key).append(value);
      for (const std::string& text : LeaverIn(pair)) {
        found.insert(fmt::format("{}: {}", prefix, text));
      }
      return true;
    }));
  }
  return found;
}

}  // namespace reel::test
