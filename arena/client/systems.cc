#include "arena/client/systems.h"

#include <array>

namespace arena {

std::span<const System> ClientSystems() {
  static const std::array systems = {
      System::Of<ChooseMoments>("moments"),
      System::Of<SeeAhead>("see ahead"),
      System::Of<PosePlayers>("players"),
      System::Of<TurnAhead>("turn ahead"),
      System::Of<PoseRockets>("rockets"),
      System::Of<PlaceCamera>("camera"),
      System::Of<PredictShots>("predict shots"),
      System::Of<DrawTracers>("tracers"),
      System::Of<MarkWalls>("decals"),
      System::Of<ListKills>("kill feed"),
      System::Of<FillVisor>("visor"),
  };
  return systems;
}

}  // namespace arena
