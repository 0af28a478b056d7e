// A clip from a service. If its call breaks, it asks again from where it had got to, and leaves out
// what it has already given.
#pragma once

#include <memory>
#include <variant>

#include "core/remote/transport.h"

namespace reel {

using StreamRequest = std::variant<ReadRequest, KillCamRequest, SpectateRequest, ClipRequest>;

// Unless `refusal` is OK, the stream fails with it and nothing is sent. It gives up on a service
// that has been out of reach for as long as `outage`.
std::unique_ptr<ChunkStream> NewServiceStream(std::shared_ptr<Transport> transport,
                                              StreamRequest request, absl::Status refusal,
                                              Duration outage);

}  // namespace reel
