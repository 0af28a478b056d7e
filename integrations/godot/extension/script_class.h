// Makes a C++ class available to GDScript, as a RefCounted with typed methods:
//
//   ScriptClass<Reader> reader("ReelNativeReader");
//   reader.Method<&Reader::Seek>("seek");
#pragma once

#include <optional>
#include <utility>

#include "variant.h"

namespace reel_godot {

// Variants that GDScript is told the type of.
struct Array : Variant {};
struct Dictionary : Variant {};

// How GDScript knows a C++ type, and how an argument is converted to it.
template <class T>
struct ScriptType;

template <>
struct ScriptType<void> {
  static constexpr VariantType kType = GDEXTENSION_VARIANT_TYPE_NIL;
};
template <>
struct ScriptType<Variant> {
  static constexpr VariantType kType = GDEXTENSION_VARIANT_TYPE_NIL;
  static const Variant& From(const Variant& value) { return value; }
};
template <>
struct ScriptType<bool> {
  static constexpr VariantType kType = GDEXTENSION_VARIANT_TYPE_BOOL;
  static bool From(const Variant& value) { return value.ToBool(); }
};
template <>
struct ScriptType<int64_t> {
  static constexpr VariantType kType = GDEXTENSION_VARIANT_TYPE_INT;
  static int64_t From(const Variant& value) { return value.ToInt(); }
};
template <>
struct ScriptType<double> {
  static constexpr VariantType kType = GDEXTENSION_VARIANT_TYPE_FLOAT;
  static double From(const Variant& value) { return value.ToReal(); }
};
template <>
struct ScriptType<std::string> {
  static constexpr VariantType kType = GDEXTENSION_VARIANT_TYPE_STRING;
  static std::string From(const Variant& value) { return value.ToText(); }
};
template <>
struct ScriptType<Array> {
  static constexpr VariantType kType = GDEXTENSION_VARIANT_TYPE_ARRAY;
  static Array From(const Variant& value) { return {value}; }
};
template <>
struct ScriptType<Dictionary> {
  static constexpr VariantType kType = GDEXTENSION_VARIANT_TYPE_DICTIONARY;
  static Dictionary From(const Variant& value) { return {value}; }
};

template <class Class>
class ScriptClass {
 public:
  explicit ScriptClass(const char* name) {
    name_.emplace(name);
    const GDExtensionClassCreationInfo5 info{
        .is_exposed = 1, .create_instance_func = Create, .free_instance_func = Free};
    godot.register_class(godot.library, name_->get(), Name("RefCounted").get(), &info);
  }

  static void Unregister() { godot.unregister_class(godot.library, name_->get()); }

  template <auto kMethod>
  void Method(const char* name) {
    Register<kMethod>(Name(name), kMethod);
  }

 private:
  static GDExtensionObjectPtr Create(void* /*unused*/, GDExtensionBool /*notify*/) {
    GDExtensionObjectPtr object = godot.construct_object(Name("RefCounted").get());
    godot.set_instance(object, name_->get(), new Class);
    return object;
  }

  static void Free(void* /*unused*/, void* instance) { delete static_cast<Class*>(instance); }

  template <auto kMethod, class Result, class... Parameters>
  static void Invoke(void* /*unused*/, void* instance, const void* const* arguments,
                     GDExtensionInt count, void* result, GDExtensionCallError* error) {
    if (count != sizeof...(Parameters)) {
      *error = {.error = GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS,
                .expected = sizeof...(Parameters)};
      return;
    }
    const auto invoke = [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      return (static_cast<Class*>(instance)->*kMethod)(
          ScriptType<Parameters>::From(*static_cast<const Variant*>(arguments[kIndex]))...);
    };
    if constexpr (std::is_void_v<Result>) {
      invoke(std::index_sequence_for<Parameters...>());
    } else {
      *static_cast<Variant*>(result) = invoke(std::index_sequence_for<Parameters...>());
    }
  }

  template <auto kMethod, class Result, class... Parameters>
  static void Register(const Name& name, Result (Class::* /*method*/)(Parameters...)) {
    constexpr uint32_t kNilIsVariant = 1 << 17;  // From Godot's PropertyUsageFlags.
    const Name unnamed("");
    void* empty_string = nullptr;
    const auto describe = [&](VariantType type) {
      return GDExtensionPropertyInfo{
          .type = type,
          .name = unnamed.get(),
          .class_name = unnamed.get(),
          .hint_string = &empty_string,
          .usage = type == GDEXTENSION_VARIANT_TYPE_NIL ? kNilIsVariant : 0};
    };
    GDExtensionPropertyInfo result = describe(ScriptType<Result>::kType);
    std::vector<GDExtensionPropertyInfo> parameters = {
        describe(ScriptType<std::decay_t<Parameters>>::kType)...};
    std::vector<GDExtensionClassMethodArgumentMetadata> metadata(parameters.size());

    // Godot passes Variants to a vararg method, and never raw values, so one entry point is enough.
    const GDExtensionClassMethodInfo info{
        .name = name.get(),
        .call_func = Invoke<kMethod, Result, std::decay_t<Parameters>...>,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
        .has_return_value = !std::is_void_v<Result>,
        .return_value_info = &result,
        .argument_count = sizeof...(Parameters),
        .arguments_info = parameters.data(),
        .arguments_metadata = metadata.data()};
    godot.register_method(godot.library, name_->get(), &info);
  }

  static inline std::optional<Name> name_;
};

}  // namespace reel_godot
