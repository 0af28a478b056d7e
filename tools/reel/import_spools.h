// `reel import`, of a spool or a directory of them.
#pragma once

#include <string>

#include "tools/reel/context.h"

namespace reel {

bool IsSpoolOrDirectory(const std::string& path);
// With `remove`, each spool is removed once all of it is stored, or its match has been deleted.
absl::Status ImportSpools(const Context& context, const std::string& path, bool remove);

}  // namespace reel
