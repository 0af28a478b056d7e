#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "reel/schema.h"

namespace reel::codec {

// Numbers all the fields of a schema from 0, across its components, in the schema's order.
class Layout {
 public:
  struct Field {
    FieldId id;
    FieldType type;
    bool list;
    bool text;

    bool blob() const { return list || text; }
  };

  explicit Layout(Schema schema) : schema_(std::move(schema)) {
    for (FieldId id; id.component < schema_.components().size(); ++id.component) {
      firsts_.push_back(fields_.size());
      for (id.index = 0; schema_.Has(id); ++id.index) {
        const FieldSpec& spec = schema_.field(id);
        fields_.push_back({id, spec.type, spec.list, spec.is_text()});
      }
    }
    firsts_.push_back(fields_.size());
  }

  const Schema& schema() const { return schema_; }
  const std::vector<Field>& fields() const { return fields_; }
  size_t components() const { return firsts_.size() - 1; }
  // The number of a component's first field, and how many fields it has.
  uint32_t first(ComponentId id) const { return firsts_[id]; }
  uint32_t count(ComponentId id) const { return firsts_[id + 1] - firsts_[id]; }

 private:
  Schema schema_;
  std::vector<Field> fields_;
  std::vector<uint32_t> firsts_;
};

}  // namespace reel::codec
