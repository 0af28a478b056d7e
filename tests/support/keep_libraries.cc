// Keeps every library loaded until the process ends. Once a graphics driver is unloaded, what its
// globals held looks like a leak, and has no module's name by which to suppress it.
#include <dlfcn.h>

extern "C" [[gnu::visibility("default")]] int dlclose(void* /*handle*/) noexcept { return 0; }
