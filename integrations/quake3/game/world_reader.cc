#include "integrations/quake3/game/world_reader.h"

#include <span>
#include <utility>

#include "integrations/quake3/game/schema.h"

namespace reel::quake3 {

reel_play_options WorldReader::PlayOptions() {
  return {.size = sizeof(reel_play_options), .schema = MatchSchema::Get().handle.get()};
}

WorldReader::WorldReader(Handle<reel_player> player) : player_(std::move(player)) {
  reel_set_paused(player_.get(), 1);
}

WorldReader WorldReader::OfWholeFile(reel_source* file) {
  const reel_play_options options = PlayOptions();
  return WorldReader(
      Open<reel_player>(reel_play_range, file, nullptr, REEL_NO_TICK, REEL_NO_TICK, &options));
}

bool WorldReader::Next(const std::stop_token& stop) {
  constexpr double kPollSeconds = 0.1;
  if (tick_) reel_step(player(), 1);
  while (!stop.stop_requested()) {
    if (reel_wait(player(), kPollSeconds) == REEL_DEADLINE_EXCEEDED) continue;
    reel_view view{.size = sizeof(view)};
    Check(reel_advance(player(), 0, &view));
    if (view.state == REEL_FINISHED) return false;
    if (view.has_frame != 0 && view.tick != tick_) {
      ReadChanges(view.tick);
      return true;
    }
  }
  return false;
}

void WorldReader::ReadChanges(double tick) {
  tick_ = tick;
  world_.time = static_cast<int32_t>(static_cast<int64_t>(tick));
  reel_changes changes{.size = sizeof(changes)};
  Check(reel_get_changes(player(), tick, &changes));
  const Values values(player(), tick);
  for (const std::span<const uint64_t> ids : {std::span(changes.ended, changes.ended_count),
                                              std::span(changes.appeared, changes.appeared_count),
                                              std::span(changes.changed, changes.changed_count)}) {
    for (const uint64_t id : ids) MatchSchema::Get().ReadInto(world_, values, id);
  }
}

}  // namespace reel::quake3
