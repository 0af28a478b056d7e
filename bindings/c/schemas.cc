#include "bindings/c/schemas.h"

#include "bindings/c/values.h"
#include "core/base/text.h"

namespace reel::c {
namespace {

reel_result WithSchema(reel_schema* schema, const auto& call) {
  return Guarded([&] { return schema != nullptr ? call() : CheckNotNull(schema); });
}

// `value` has one change. Any word passes through an int as it is, and any blob through Bytes.
void CopyDefault(const Delta& value, Build& build) {
  const Delta::Change& change = value.changes().front();
  if (change.op == Delta::Op::kSetBlob) {
    build.Default(Field<Bytes>{change.field}, value.blob(change));
  } else {
    build.Default(Field<int64_t>{change.field}, FromWord<int64_t>(change.word));
  }
}

reel_result SetDefault(reel_schema* schema, reel_field field, auto set, auto... arguments) {
  return WithSchema(schema, [&]() -> absl::Status {
    Delta value;
    std::string scratch;
    const FieldWriter writer(value, schema->schema, /*entity=*/0, field, scratch);
    REEL_RETURN_IF_ERROR(std::invoke(set, writer, arguments...));
    REEL_RETURN_IF_ERROR(value.DropInvalid(schema->schema, TrackKind::kState));
    schema->build_steps.emplace_back([value](Build& build) { CopyDefault(value, build); });
    return absl::OkStatus();
  });
}

}  // namespace

absl::StatusOr<FieldSpec> ToFieldSpec(const char* component, const char* name, const char* type,
                                      const reel_field_options* options) {
  REEL_ASSIGN_OR_RETURN(const reel_field_options given, ReadStruct(options));
  FieldSpec spec{.name = Text(name),
                 .list = given.is_list != 0,
                 .options = {.scale = UnlessZero(given.scale),
                             .wrap = UnlessZero(given.wrap),
                             .step = UnlessZero(given.step),
                             .personal = given.is_personal != 0}};
  if (Text(type).empty()) return InvalidArgument("field {} has no type", Quoted(spec.name));
  REEL_ASSIGN_OR_RETURN(spec.type, ParseKeyword(type, ParseFieldType, "type"));
  REEL_ASSIGN_OR_RETURN(spec.options.role, ParseKeyword(given.role, ParseRole, "role"));
  REEL_ASSIGN_OR_RETURN(spec.options.blend, ParseKeyword(given.blend, ParseBlend, "blend"));
  REEL_ASSIGN_OR_RETURN(const auto formerly,
                        ToSpan(given.formerly, given.formerly_count, "former names"));
  for (const reel_former_name& former : formerly) {
    spec.options.formerly.push_back({Text(former.component), Text(former.name)});
  }
  REEL_RETURN_IF_ERROR(Schema({{Text(component), {spec}}}).Validate());
  return spec;
}

Build ToBuild(const reel_schema& schema) {
  Build build(schema.schema);
  for (const auto& step : schema.build_steps) step(build);
  return build;
}

extern "C" {

reel_result reel_schema_new(reel_schema** schema) {
  return MakeHandle(schema, [] {
    return absl::StatusOr<std::unique_ptr<reel_schema>>(std::make_unique<reel_schema>());
  });
}

reel_result reel_schema_add(reel_schema* schema, const char* component, const char* name,
                            const char* type, const reel_field_options* options,
                            reel_field* field) {
  return WithSchema(schema, [&]() -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(field));
    REEL_ASSIGN_OR_RETURN(FieldSpec spec, ToFieldSpec(component, name, type, options));
    if (schema->schema.FindField(Text(component), spec.name)) {
      return InvalidArgument("component {} has a field {} already", Quoted(Text(component)),
                             Quoted(spec.name));
    }
    *field = FieldHandle(schema->schema.AddField(Text(component), std::move(spec)));
    return absl::OkStatus();
  });
}

reel_result reel_schema_add_component(reel_schema* schema, const char* name,
                                      reel_component* component) {
  return WithSchema(schema, [&]() -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(component));
    REEL_RETURN_IF_ERROR(Schema({ComponentSpec{.name = Text(name)}}).Validate());
    *component = ComponentHandle(schema->schema.AddComponent(Text(name)));
    return absl::OkStatus();
  });
}

void reel_schema_free(reel_schema* schema) { delete schema; }

reel_result reel_component_formerly(reel_schema* schema, reel_component component,
                                    const char* name) {
  return WithSchema(schema, [&]() -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckHasComponent(schema->schema, component));
    schema->build_steps.emplace_back([component, name = Text(name)](Build& build) {
      build.Formerly(ComponentIdOf(component), name);
    });
    return absl::OkStatus();
  });
}

reel_result reel_schema_map(reel_schema* schema, const char* map, const char* version) {
  return WithSchema(schema, [&] {
    schema->build_steps.emplace_back(
        [map = Text(map), version = Text(version)](Build& build) { build.Map(map, version); });
    return absl::OkStatus();
  });
}

reel_result reel_default_int(reel_schema* schema, reel_field field, int64_t value) {
  return SetDefault(schema, field, &FieldWriter::SetInt, value);
}

reel_result reel_default_real(reel_schema* schema, reel_field field, double value) {
  return SetDefault(schema, field, &FieldWriter::SetReal, value);
}

reel_result reel_default_bytes(reel_schema* schema, reel_field field, const void* bytes,
                               size_t size) {
  return SetDefault(schema, field, &FieldWriter::SetBytes, bytes, size);
}

reel_result reel_default_ints(reel_schema* schema, reel_field field, const int64_t* list,
                              size_t count) {
  return SetDefault(schema, field, &FieldWriter::SetInts, list, count);
}

reel_result reel_default_reals(reel_schema* schema, reel_field field, const double* list,
                               size_t count) {
  return SetDefault(schema, field, &FieldWriter::SetReals, list, count);
}

reel_result reel_default_texts(reel_schema* schema, reel_field field, const reel_text* list,
                               size_t count) {
  return SetDefault(schema, field, &FieldWriter::SetTexts, list, count);
}

}  // extern "C"
}  // namespace reel::c
