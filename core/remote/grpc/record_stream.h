// The Record stream, kept open: whatever a broken stream left unsettled goes out again on the next.
#pragma once

#include <memory>

#include "core/remote/record_sink.h"

namespace reel {

class Endpoints;
class TokenCache;

std::shared_ptr<RecordChannel> NewRecordStream(std::shared_ptr<Endpoints> endpoints,
                                               std::shared_ptr<TokenCache> tokens);

}  // namespace reel
