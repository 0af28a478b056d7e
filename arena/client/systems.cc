#include "arena/client/systems.h"

#include <array>

namespace arena {

std::span<const System> ClientSystems() {
  static const std::array systems = {
      System::Of<ChooseViewTimes>("moments"),
      System::Of<UsePredictedTime>("see ahead"),
      System::Of<PosePlayers>("players"),
      System::Of<ApplyLocalAim>("turn ahead"),
      System::Of<PoseRockets>("rockets"),
      System::Of<PoseBarriers>("barriers"),
      System::Of<PoseTurrets>("turrets"),
      System::Of<PlaceCamera>("camera"),
      System::Of<PredictShots>("predict shots"),
      System::Of<DrawTracers>("tracers"),
      System::Of<QueueBulletImpacts>("bullet holes"),
      System::Of<QueueBlastImpacts>("scorches"),
      System::Of<ResolveImpacts>("contacts"),
      System::Of<MoveDebris>("debris"),
      System::Of<UpdateKillFeed>("kill feed"),
      System::Of<UpdateHud>("visor"),
  };
  return systems;
}

}  // namespace arena
