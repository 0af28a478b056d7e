// The yard as binary glTF, for Reel's viewer and videos.
#pragma once

#include "reel/source.h"

namespace arena {

// Its version is a hash of the file, so a change to the yard is a new level.
const reel::AddLevelRequest& LevelFile();

}  // namespace arena
