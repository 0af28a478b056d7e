#pragma once

#include <functional>
#include <string>

#include "arena/client/client.h"
#include "arena/view/human_controller.h"
#include "arena/view/window.h"

namespace arena {

// Lets a person play through the client, until they leave or the match ends. `log` is given a line
// when they join, when they die, and when a kill cam starts or ends.
absl::Status PlayInWindow(Client& client, Window& window,
                          const std::function<void(const std::string&)>& log);

}  // namespace arena
