// Takes what has been deleted off the disk. deletion.h leaves the marks that say where to look.
#pragma once

#include "absl/status/status.h"

#include "storage/db/database.h"

namespace reel {

absl::Status CompactDeleted(Database& database);

}  // namespace reel
