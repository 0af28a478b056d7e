// The part of Godot's C interface that this extension uses. It calls the engine by name, through
// Variants, so it needs no generated bindings.
#pragma once

#include <gdextension_interface.h>

#include <array>
#include <string>

namespace reel_godot {

template <class Function>
using ForEachType = std::array<Function, GDEXTENSION_VARIANT_TYPE_VARIANT_MAX>;

struct GodotInterface {
  void Load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr this_library);

  GDExtensionClassLibraryPtr library;
  GDExtensionInterfacePrintWarning print_warning;

  GDExtensionInterfaceClassdbConstructObject construct_object;
  GDExtensionInterfaceClassdbRegisterExtensionClass5 register_class;
  GDExtensionInterfaceClassdbRegisterExtensionClassMethod register_method;
  GDExtensionInterfaceClassdbUnregisterExtensionClass unregister_class;
  GDExtensionInterfaceClassdbGetMethodBind find_method;
  GDExtensionInterfaceObjectSetInstance set_instance;
  GDExtensionInterfaceObjectGetInstanceFromId find_object;
  GDExtensionInterfaceObjectMethodBindPtrcall call_directly;

  GDExtensionInterfaceStringNameNewWithLatin1Chars new_name;
  GDExtensionInterfaceStringNewWithUtf8CharsAndLen2 new_string;
  GDExtensionInterfaceStringToUtf8Chars string_to_utf8;
  GDExtensionPtrDestructor destroy_string;
  GDExtensionInterfacePackedByteArrayOperatorIndex byte_at;

  GDExtensionInterfaceVariantNewCopy copy;
  GDExtensionInterfaceVariantDestroy destroy;
  GDExtensionInterfaceVariantConstruct construct;
  GDExtensionInterfaceVariantGetType type_of;
  GDExtensionInterfaceVariantBooleanize booleanize;
  GDExtensionInterfaceVariantStringify stringify;
  GDExtensionInterfaceVariantCall call;
  GDExtensionInterfaceVariantGet get;
  GDExtensionInterfaceVariantSet set;
  GDExtensionInterfaceVariantGetNamed get_named;
  GDExtensionInterfaceVariantGetObjectInstanceId instance_id;
  ForEachType<GDExtensionVariantFromTypeConstructorFunc> from_payload;
  ForEachType<GDExtensionVariantGetInternalPtrFunc> payload_of;

  GDExtensionPtrUtilityFunction var_to_bytes;
  GDExtensionPtrUtilityFunction bytes_to_var;
};

extern GodotInterface godot;

// A StringName that lasts as long as the engine, for a name that is written in the source.
class Name {
 public:
  explicit Name(const char* literal) { godot.new_name(&opaque_, literal, /*p_is_static=*/1); }

  void* get() const { return &opaque_; }

 private:
  mutable void* opaque_ = nullptr;
};

// Shows a warning in the editor's debugger and on the console. Any thread may call it.
void Warn(const std::string& message);

}  // namespace reel_godot
