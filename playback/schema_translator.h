// Turns frames of a recording's schema into frames of today's.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/build.h"
#include "reel/frame.h"

namespace reel {

class Binding {
 public:
  // Fails on changes that cannot be bridged, and names them all.
  static absl::StatusOr<Binding> Make(const MatchHeader& recorded, const Build& today);

  const Compatibility& compatibility() const { return compatibility_; }
  // The first takes the frame after the last that either was given, and the second any frame. The
  // result lasts until the next call.
  absl::StatusOr<const Frame*> Translate(const Frame& recorded);
  absl::StatusOr<const Frame*> TranslateAfresh(const Frame& recorded);

 private:
  struct Link {
    FieldId from;
    FieldId to;
    double factor = 1;  // Between their units.
  };

  // One of today's components, which an entity has if it has any of the sources.
  struct Part {
    std::vector<ComponentId> sources;
    std::vector<Link> links;
  };

  explicit Binding(const Build& today) : today_(today), frame_(today.schema_) {}

  std::vector<ComponentId> SourcesOf(const Schema& recorded, ComponentId component) const;
  std::optional<FieldId> SourceOf(const Schema& recorded, FieldId field) const;
  void Restate(const Frame& recorded, EntityId id, const Entity& entity);
  absl::StatusOr<const Frame*> Finish(const Frame& recorded);

  Build today_;
  Compatibility compatibility_;
  bool identical_ = false;
  std::vector<Part> parts_;  // By today's ComponentId.
  Frame frame_;
  Delta delta_;
};

}  // namespace reel
