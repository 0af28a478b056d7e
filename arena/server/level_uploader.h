// Gives the replay service the yard's geometry, without ever holding up a tick.
#pragma once

#include <thread>

#include "reel/source.h"

namespace arena {

// The thread tries until the service answers, or until it is stopped. The service must outlive it.
std::jthread UploadLevel(reel::Service& service);

}  // namespace arena
