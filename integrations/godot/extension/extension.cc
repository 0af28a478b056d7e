// The entry point that addons/reel/reel.gdextension names.
#include <reel.h>

#include "background.h"
#include "reader.h"
#include "request.h"
#include "writer.h"

namespace reel_godot {
namespace {

void Initialize(void* /*unused*/, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  reel_set_log_handler([](void* /*unused*/, const char* line) { Warn(line); }, nullptr);
  Reader::Register();
  Request::Register();
  Writer::Register();
}

void Deinitialize(void* /*unused*/, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  WaitForBackground();
  reel_set_log_handler(nullptr, nullptr);
  ScriptClass<Writer>::Unregister();
  ScriptClass<Request>::Unregister();
  ScriptClass<Reader>::Unregister();
}

}  // namespace
}  // namespace reel_godot

extern "C"
#ifdef _WIN32
    __declspec(dllexport)
#else
    __attribute__((visibility("default")))
#endif
        GDExtensionBool
    reel_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                    GDExtensionInitialization* initialization) {
  reel_godot::godot.Load(find, library);
  *initialization = {.minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE,
                     .initialize = reel_godot::Initialize,
                     .deinitialize = reel_godot::Deinitialize};
  return 1;
}
