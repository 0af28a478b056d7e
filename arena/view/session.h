#pragma once

#include <functional>
#include <string>

#include "arena/client/client.h"
#include "arena/view/human_controller.h"
#include "arena/view/window.h"

namespace arena {

// Lets a person play through the client, until they leave or the match ends. `tell` is given a line
// for each turn of events: joining, dying, and how the kill cam went.
absl::Status PlayInWindow(Client& client, Window& window,
                          const std::function<void(const std::string&)>& tell);

}  // namespace arena
