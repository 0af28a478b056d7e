/* Loads the extension as Godot does on Windows, and prints how many classes it registers. Every
 * function of the engine's is a stand-in.
 *
 *   load FOLDER */
#include <gdextension_interface.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

static int classes = 0;

/* Some of the engine's functions return another. */
static GDExtensionInterfaceFunctionPtr DoNothing(void) {
  return (GDExtensionInterfaceFunctionPtr)DoNothing;
}

static void RegisterClass5(void) { ++classes; }

static GDExtensionInterfaceFunctionPtr Find(const char* name) {
  return strcmp(name, "classdb_register_extension_class5") == 0 ? RegisterClass5 : DoNothing();
}

int wmain(int argc, wchar_t** argv) {
  if (argc != 2 || AddDllDirectory(argv[1]) == NULL) return 2;
  HMODULE library = LoadLibraryExW(L"reel_godot.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == NULL) return 3;
  const GDExtensionInterfaceFunctionPtr entry =
      (GDExtensionInterfaceFunctionPtr)GetProcAddress(library, "reel_godot_init");
  GDExtensionInitialization extension;
  if (entry == NULL || !((GDExtensionInitializationFunction)entry)(Find, library, &extension))
    return 4;
  extension.initialize(extension.userdata, GDEXTENSION_INITIALIZATION_SCENE);
  extension.deinitialize(extension.userdata, GDEXTENSION_INITIALIZATION_SCENE);
  FreeLibrary(library);
  printf("%d classes", classes);
  return 0;
}
