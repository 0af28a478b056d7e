#include "godot.h"

namespace reel_godot {
namespace {

// Godot tells a function's versions apart by these, which are in its extension_api.json.
constexpr GDExtensionInt kVarToBytesHash = 2947269930;
constexpr GDExtensionInt kBytesToVarHash = 4249819452;

}  // namespace

GodotInterface godot;

void GodotInterface::Load(GDExtensionInterfaceGetProcAddress find,
                          GDExtensionClassLibraryPtr this_library) {
  const auto load = [find]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(find(name));
  };
  library = this_library;
  load(print_warning, "print_warning");
  load(construct_object, "classdb_construct_object");
  load(register_class, "classdb_register_extension_class5");
  load(register_method, "classdb_register_extension_class_method");
  load(unregister_class, "classdb_unregister_extension_class");
  load(find_method, "classdb_get_method_bind");
  load(set_instance, "object_set_instance");
  load(find_object, "object_get_instance_from_id");
  load(call_directly, "object_method_bind_ptrcall");
  load(new_name, "string_name_new_with_latin1_chars");
  load(new_string, "string_new_with_utf8_chars_and_len2");
  load(string_to_utf8, "string_to_utf8_chars");
  load(byte_at, "packed_byte_array_operator_index");
  load(copy, "variant_new_copy");
  load(destroy, "variant_destroy");
  load(construct, "variant_construct");
  load(type_of, "variant_get_type");
  load(booleanize, "variant_booleanize");
  load(stringify, "variant_stringify");
  load(call, "variant_call");
  load(get, "variant_get");
  load(set, "variant_set");
  load(get_named, "variant_get_named");
  load(instance_id, "variant_get_object_instance_id");

  GDExtensionInterfaceGetVariantFromTypeConstructor find_constructor;
  GDExtensionInterfaceGetVariantGetInternalPtrFunc find_payload_getter;
  GDExtensionInterfaceVariantGetPtrDestructor find_destructor;
  GDExtensionInterfaceVariantGetPtrUtilityFunction find_utility;
  load(find_constructor, "get_variant_from_type_constructor");
  load(find_payload_getter, "variant_get_ptr_internal_getter");
  load(find_destructor, "variant_get_ptr_destructor");
  load(find_utility, "variant_get_ptr_utility_function");

  for (int index = GDEXTENSION_VARIANT_TYPE_BOOL; index < std::ssize(payload_of); ++index) {
    const auto type = static_cast<GDExtensionVariantType>(index);
    from_payload[type] = find_constructor(type);
    payload_of[type] = find_payload_getter(type);
  }
  destroy_string = find_destructor(GDEXTENSION_VARIANT_TYPE_STRING);
  var_to_bytes = find_utility(Name("var_to_bytes").get(), kVarToBytesHash);
  bytes_to_var = find_utility(Name("bytes_to_var").get(), kBytesToVarHash);
}

void Warn(const std::string& message) {
  const std::string line = "Reel: " + message;
  godot.print_warning(line.c_str(), "Reel", "addons/reel", /*p_line=*/0, /*p_editor_notify=*/0);
}

}  // namespace reel_godot
