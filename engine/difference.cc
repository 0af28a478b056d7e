#include "engine/difference.h"

namespace reel::engine {
namespace {

std::optional<Difference> Between(const Schema& schema, const reel::Entity* a,
                                  const reel::Entity* b) {
  if (a == nullptr || b == nullptr)
    return Difference{.what = Difference::kExistence, .ours = a != nullptr, .theirs = b != nullptr};
  for (ComponentId id = 0; id < schema.components().size(); ++id) {
    const Component* ours = a->Find(id);
    const Component* theirs = b->Find(id);
    if ((ours == nullptr) != (theirs == nullptr))
      return Difference{
          .what = schema.component(id).name, .ours = ours != nullptr, .theirs = theirs != nullptr};
    for (FieldId field{id}; ours != nullptr && field.index < ours->words.size(); ++field.index) {
      const bool blob = schema.field(field).is_blob();
      const auto value = [&](const Component& component) {
        return blob ? std::ssize(component.blob(field.index))
                    : FromWord<int64_t>(component.words[field.index]);
      };
      if (blob ? ours->blob(field.index) != theirs->blob(field.index)
               : value(*ours) != value(*theirs))
        return Difference{
            .what = schema.NameOf(field), .ours = value(*ours), .theirs = value(*theirs)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Difference> FirstDifference(const Frame& ours, const Frame& theirs,
                                          const std::function<bool(EntityId)>& counts) {
  for (const Frame* frame : {&ours, &theirs}) {
    for (const auto& [id, entity] : frame->entities()) {
      if ((counts && !counts(id)) || (frame == &theirs && ours.Find(id) != nullptr)) continue;
      std::optional<Difference> found = Between(ours.schema(), ours.Find(id), theirs.Find(id));
      if (!found) continue;
      found->tick = theirs.tick();
      found->entity = id;
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace reel::engine
