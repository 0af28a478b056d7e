#include "services/runtime/descriptors.h"

#include <sys/eventfd.h>
#include <unistd.h>

namespace reel {

int64_t DescriptorLimit() { return sysconf(_SC_OPEN_MAX); }

bool IsWithinShare(int descriptor, Port port) {
  const int eighths = port == Port::kHttp ? 6 : 7;
  return descriptor < DescriptorLimit() / 8 * eighths;
}

bool HasDescriptorFor(Port port) {
  const int next = eventfd(0, EFD_CLOEXEC);
  if (next < 0) return false;
  close(next);
  return IsWithinShare(next, port);
}

}  // namespace reel
