// How the process's file descriptors are shared out. HTTP's connections stop at three quarters of
// them and gRPC's at seven eighths, so a flood of one kind leaves room for the other, and a flood
// of both leaves room for the store.
#pragma once

#include <cstdint>

namespace reel {

enum class Port { kHttp, kGrpc };

int64_t DescriptorLimit();
// Whether a connection with this descriptor may be kept. A new descriptor gets the lowest number
// that is free, so its number says how many are in use.
bool IsWithinShare(int descriptor, Port port);
// Whether the next descriptor to be opened would be within the port's share.
bool HasDescriptorFor(Port port);

}  // namespace reel
