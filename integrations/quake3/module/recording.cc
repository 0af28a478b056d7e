#include "integrations/quake3/module/recording.h"

#include <chrono>
#include <ctime>
#include <utility>
#include <vector>

#include "fmt/chrono.h"
#include "fmt/format.h"

#include "integrations/quake3/game/text.h"

namespace reel::quake3 {
namespace {

// Bots can play one map for weeks. The play of the match is chosen from this many events.
constexpr size_t kMaxLoggedEvents = 10000;

std::string GameTypeName(const std::string& number) {
  constexpr std::array kNames = {
      "ffa",         "tournament",      "single_player",     "team",
      "ctf",         "one_flag",        "overload",          "harvester",
      "elimination", "ctf_elimination", "last_man_standing", "double_domination",
      "domination"};
  const auto index = static_cast<size_t>(std::atoi(number.c_str()));
  return index < kNames.size() ? kNames[index] : PlainName(number);
}

std::string NewMatchId(const Engine& engine) {
  return fmt::format("{}-{:%Y%m%d-%H%M%S}-{}", PlainName(engine.Cvar("mapname")),
                     fmt::gmtime(std::time(nullptr)), RandomHex(3));
}

}  // namespace

Recording::Recording(Settings settings, const Engine& engine, LiveGame& game, PlayerIds& ids,
                     const std::shared_ptr<const Level>& level)
    : settings_(std::move(settings)),
      id_(NewMatchId(engine)),
      filter_(level),
      recorder_(StartRecorder(engine)),
      writer_(recorder_.get()),
      capturer_(engine, game, ids, level->area_count()) {}

Handle<reel_recorder> Recording::StartRecorder(const Engine& engine) {
  const std::string map = PlainName(engine.Cvar("mapname"));
  const std::string checksum = engine.Cvar("sv_mapChecksum");
  const std::string game_type = GameTypeName(engine.Cvar("g_gametype"));
  const std::string host_name = PlainName(engine.Cvar("sv_hostname"));
  const std::string mod = PlainName(engine.Cvar("fs_game"));
  std::vector<reel_pair> tags = {{"gametype", game_type.c_str()}};
  const reel_pair host = {"hostname", host_name.c_str()};
  if (!mod.empty()) tags.push_back({"mod", mod.c_str()});

  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const reel_match match{
      .size = sizeof(match),
      .id = id_.c_str(),
      .tick_rate = kTickRate,
      .game = kGameName,
      .map = map.c_str(),
      .map_version = checksum.c_str(),
      .start_ms = std::chrono::duration_cast<std::chrono::milliseconds>(now).count(),
      .kill_cam_seconds_before = settings_.seconds_before,
      .kill_cam_seconds_after = settings_.seconds_after,
      .tags = tags.data(),
      .tag_count = tags.size(),
      .skip_kill_cams = settings_.kill_cams ? 0 : 1,
      .kill_cam_filter = KillCamFilter::Shows,
      .kill_cam_filter_context = &filter_,
      .private_tags = &host,
      .private_tag_count = 1};
  const Handle<reel_source> service = settings_.Connect();
  return Open<reel_recorder>(reel_record, service.get(), MatchSchema::Get().handle.get(), &match);
}

std::optional<std::string> Recording::RecordFrame(int32_t time, std::span<const GameEvent> events) {
  for (const GameEvent& event : events) {
    log_.push_back({time, event});
    if (log_.size() > kMaxLoggedEvents) log_.pop_front();
  }
  last_time_ = time;
  capture_.time = time;
  capture_.events.assign(events.begin(), events.end());
  capturer_.Fill(capture_);
  return writer_.Submit(capture_);
}

void Recording::End() {
  writer_.Finish();
  reel_end(recorder_.get());  // It fails only if recording has stopped, which has been reported.
}

std::optional<Play> Recording::SharePlayOfTheMatch() {
  if (log_.empty()) return std::nullopt;
  std::vector<reel_event> events;
  events.reserve(log_.size());
  for (const auto& [time, event] : log_) {
    events.push_back({.size = sizeof(reel_event),
                      .tick = time,
                      .type = event.type,
                      .actor = event.actor.c_str(),
                      .target = event.target.c_str(),
                      .weight = event.weight.value_or(0),
                      .has_weight = event.weight ? 1 : 0});
  }
  // The log starts with a segment. It needs no roster, since team kills have a weight of 0.
  const reel_match_log log{.size = sizeof(log),
                           .tick_rate = kTickRate,
                           .ticks = {log_.front().time, last_time_},
                           .events = events.data(),
                           .event_count = events.size()};
  const Handle<reel_list> plays = Open<reel_list>(reel_rank_highlights, &log, nullptr);
  if (reel_list_count(plays.get()) == 0) return std::nullopt;
  const reel_highlight& best = *reel_highlight_at(plays.get(), 0);
  const auto pause = writer_.Pause();
  Check(reel_share(recorder_.get(), kPlayOfTheMatch, best.ticks.from, best.ticks.to, "all",
                   best.player, best.title));
  return Play{best.player, best.title};
}

std::string Recording::Describe() {
  const auto pause = writer_.Pause();
  reel_recorder* const recorder = recorder_.get();
  if (reel_recorder_status(recorder) != REEL_OK) {
    return fmt::format("the recording of {} has stopped: {}", id_, reel_last_error());
  }
  std::string text = fmt::format("recording {}, with {} bytes waiting for the service", id_,
                                 reel_pending_bytes(recorder));
  if (reel_warning(recorder) != REEL_OK) {
    text += fmt::format(". The last problem was: {}", reel_last_error());
  }
  return text;
}

}  // namespace reel::quake3
