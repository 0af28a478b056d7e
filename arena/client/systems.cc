#include "arena/client/systems.h"

#include <array>

namespace arena {

std::span<const System> ClientSystems() {
  static const std::array systems = {
      System::Of<ChooseMoments>("moments"),       System::Of<SeeAhead>("see ahead"),
      System::Of<PosePlayers>("players"),         System::Of<TurnAhead>("turn ahead"),
      System::Of<PoseRockets>("rockets"),         System::Of<PoseBarriers>("barriers"),
      System::Of<PoseTurrets>("turrets"),         System::Of<PlaceCamera>("camera"),
      System::Of<PredictShots>("predict shots"),  System::Of<DrawTracers>("tracers"),
      System::Of<TouchWithShots>("bullet holes"), System::Of<TouchWithBlasts>("scorches"),
      System::Of<ResolveContacts>("contacts"),    System::Of<MoveDebris>("debris"),
      System::Of<ListKills>("kill feed"),         System::Of<FillVisor>("visor"),
  };
  return systems;
}

}  // namespace arena
