#include "integrations/quake3/export/scoreboard.h"

#include <cstdlib>
#include <functional>

#include "fmt/format.h"

namespace reel::quake3 {

std::string ScoresCommand(const World& world) {
  constexpr size_t kMaxRowBytes = 960;  // The whole command must be under 1,024.
  std::multimap<int, std::string, std::greater<>> rows_by_score;
  for (const auto& [client, player] : world.players) {
    if (player.state.client != client) continue;  // They are following someone.
    const Counters& counts = player.state.persistent;
    rows_by_score.emplace(
        counts[persistent::kScore],
        fmt::format(" {} {} 0 0 0 0 0 {} {} {} {} {} 0 {} 0", client, counts[persistent::kScore],
                    counts[persistent::kImpressive], counts[persistent::kExcellent],
                    counts[persistent::kGauntlet], counts[persistent::kDefend],
                    counts[persistent::kAssist], counts[persistent::kCaptures]));
  }
  std::string rows;
  int count = 0;
  for (const auto& [score, row] : rows_by_score) {
    if (rows.size() + row.size() > kMaxRowBytes) break;
    rows += row;
    ++count;
  }
  return fmt::format("scores {} {} {} {}{}", count,
                     std::atoi(world.Text(config::kRedScore).c_str()),
                     std::atoi(world.Text(config::kBlueScore).c_str()),
                     RoundStartTime(world.Text(kEliminationText)), rows);
}

}  // namespace reel::quake3
