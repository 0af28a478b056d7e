#include "engine/difference.h"

namespace reel::engine {
namespace {

std::optional<Difference> CompareFields(const Schema& schema, const Component& ours,
                                        const Component& theirs) {
  for (FieldId field{ours.id}; field.index < ours.words.size(); ++field.index) {
    if (schema.field(field).is_blob()) {
      const auto& our_blob = ours.blob(field.index);
      const auto& their_blob = theirs.blob(field.index);
      if (our_blob == their_blob) continue;
      return Difference{.what = schema.NameOf(field),
                        .ours = std::ssize(our_blob),
                        .theirs = std::ssize(their_blob)};
    }
    const auto our_word = FromWord<int64_t>(ours.words[field.index]);
    const auto their_word = FromWord<int64_t>(theirs.words[field.index]);
    if (our_word != their_word) {
      return Difference{.what = schema.NameOf(field), .ours = our_word, .theirs = their_word};
    }
  }
  return std::nullopt;
}

std::optional<Difference> CompareEntities(const Schema& schema, const reel::Entity* a,
                                          const reel::Entity* b) {
  if (a == nullptr || b == nullptr) {
    return Difference{.what = Difference::kExistence, .ours = a != nullptr, .theirs = b != nullptr};
  }
  for (ComponentId id = 0; id < schema.components().size(); ++id) {
    const Component* ours = a->Find(id);
    const Component* theirs = b->Find(id);
    if (ours == nullptr && theirs == nullptr) continue;
    if (ours == nullptr || theirs == nullptr) {
      return Difference{
          .what = schema.component(id).name, .ours = ours != nullptr, .theirs = theirs != nullptr};
    }
    if (std::optional<Difference> found = CompareFields(schema, *ours, *theirs)) return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Difference> FirstDifference(const Frame& ours, const Frame& theirs,
                                          const std::function<bool(EntityId)>& filter) {
  for (const Frame* frame : {&ours, &theirs}) {
    for (const auto& [id, entity] : frame->entities()) {
      if (filter && !filter(id)) continue;
      const bool already_compared = frame == &theirs && ours.Find(id) != nullptr;
      if (already_compared) continue;
      std::optional<Difference> found =
          CompareEntities(ours.schema(), ours.Find(id), theirs.Find(id));
      if (!found) continue;
      found->tick = theirs.tick();
      found->entity = id;
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace reel::engine
