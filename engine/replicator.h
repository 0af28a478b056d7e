// Copies replicated components between worlds and frames. A game declares once which components are
// replicated. It then gets a schema, a way to capture a world and a way to apply a frame, which
// serve both the network and the recorder.
//
//   reel::engine::Replicator replicator;
//   replicator.Replicate<Health>("health").Field("points", &Health::points);
//   replicator.Capture(server_world, last_frame, delta);
//   replicator.Apply(frame, client_world);
//
// Once its components are declared, any number of worlds can share a replicator, on any threads.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "engine/world.h"
#include "reel/frame.h"

namespace reel::engine {

// Holds an entity's id in frames. Every entity that came from a frame has one. A system may also
// give one to an entity that it creates, so that a client can predict the entity under the same id.
struct Replica {
  EntityId id = 0;
};

// A singleton with the last frame that was applied to the world, and the entities made from it.
struct Replicas {
  Frame frame;
  absl::flat_hash_map<EntityId, Entity> entities;
};

// An entity's id in frames: the one it came with, or else one made from its handle.
EntityId IdOf(World& world, Entity entity);

// Adds a value to a hash. The result is the same on every platform, since recordings store it.
uint64_t HashCombine(uint64_t hash, uint64_t word);
uint64_t HashCombine(uint64_t hash, std::string_view text);

// One replicated component, without its type.
class AnyReplication {
 public:
  virtual ~AnyReplication() = default;

  // Appends what differs from `last`, and the ids of the entities that have the component.
  virtual void Capture(World& world, const Frame& last, Delta& delta,
                       std::vector<EntityId>& owners) const = 0;
  virtual void Apply(const reel::Entity& from, World& world, Entity to) const = 0;
  // Hashes this component's replicated numbers, whatever the order of the entities. It touches no
  // other component.
  virtual uint64_t Hash(World& world) const = 0;
};

template <class C>
class Replication final : public AnyReplication {
 public:
  Replication(Schema& schema, std::string_view name)
      : schema_(schema), id_(schema.AddComponent(name)) {}

  // `member` is a pointer to a member, or any function from C& to a reference.
  template <class Member>
  Replication& Field(std::string_view name, Member member, FieldOptions options = {}) {
    using T = std::remove_reference_t<std::invoke_result_t<Member, C&>>;
    const std::string component = schema_.component(id_).name;
    const reel::Field<T> field = schema_.Add<T>(component, name, options);
    captures_.push_back([=](C& value, EntityId id, const reel::Entity* last, Delta& delta) {
      const T& now = std::invoke(member, value);
      if (last != nullptr && Same(last->Get(field), now)) return;
      if constexpr (std::is_same_v<T, Bytes>) {
        delta.Set(id, field, now.data);
      } else {
        delta.Set(id, field, now);
      }
    });
    if constexpr (!kIsBlob<T>) {
      words_.push_back([=](C& value) { return ToWord(std::invoke(member, value)); });
    }
    applies_.push_back(
        [=](const reel::Entity& from, C& value) { std::invoke(member, value) = *from.Get(field); });
    return *this;
  }

  void Capture(World& world, const Frame& last, Delta& delta,
               std::vector<EntityId>& owners) const override {
    for (auto [entity, value] : world.view<C>()) {
      const EntityId id = IdOf(world, entity);
      owners.push_back(id);
      const reel::Entity* known = last.Find(id);
      if (known == nullptr || known->Find(id_) == nullptr) delta.Add(id, id_);
      for (const auto& capture : captures_) capture(value, id, known, delta);
    }
  }

  // Members that are not replicated keep their values.
  void Apply(const reel::Entity& from, World& world, Entity to) const override {
    if (from.Find(id_) == nullptr) {
      world.Remove<C>(to);
      return;
    }
    if (world.Find<C>(to) == nullptr) world.Put(to, C());
    Read(from, *world.Find<C>(to));
  }

  uint64_t Hash(World& world) const override {
    uint64_t sum = 0;
    for (auto [entity, value] : world.view<C>()) {
      uint64_t hash = 0;
      for (const auto& word : words_) hash = HashCombine(hash, word(value));
      sum += hash;
    }
    return sum;
  }

  // Returns whether the entity has the component.
  bool Read(const reel::Entity& from, C& value) const {
    if (from.Find(id_) == nullptr) return false;
    for (const auto& apply : applies_) apply(from, value);
    return true;
  }

 private:
  // Compares numbers by their bits, so that -0.0 is a change from 0.0.
  template <class T>
  static bool Same(const std::optional<T>& old, const T& now) {
    if constexpr (kIsList<T>) {
      using Element = typename T::value_type;
      return old && std::ranges::equal(*old, now, [](const Element& a, const Element& b) {
               return Same<Element>(a, b);
             });
    } else if constexpr (kIsBlob<T>) {
      return old == now;
    } else {
      return old && ToWord(*old) == ToWord(now);
    }
  }

  Schema& schema_;
  ComponentId id_;
  // Each has a function for every field, except that `words_` leaves out text, bytes and lists.
  std::vector<std::function<void(C&, EntityId, const reel::Entity*, Delta&)>> captures_;
  std::vector<std::function<void(const reel::Entity&, C&)>> applies_;
  std::vector<std::function<uint64_t(C&)>> words_;
};

class Replicator {
 public:
  // Each component is declared once, under a name of its own.
  template <class C>
  Replication<C>& Replicate(std::string_view name) {
    ids_[TypeIdOf<C>()] = components_.size();
    components_.push_back(std::make_unique<Replication<C>>(*schema_, name));
    return static_cast<Replication<C>&>(*components_.back());
  }

  const Schema& schema() const { return *schema_; }
  template <class C>
  ComponentId id() const {
    return ids_.at(TypeIdOf<C>());
  }

  std::vector<std::pair<TypeId, const AnyReplication*>> replications() const;

  // Reads a component straight from a frame, to look at a tick other than the world's.
  template <class C>
  std::optional<C> Read(const Frame& frame, EntityId entity) const {
    const auto& replication = static_cast<const Replication<C>&>(*components_[id<C>()]);
    const reel::Entity* from = frame.Find(entity);
    C value;
    if (from == nullptr || !replication.Read(*from, value)) return std::nullopt;
    return value;
  }

  // Appends the changes that turn `last` into the world's replicated state. An entity is in frames
  // for as long as it has a replicated component.
  void Capture(World& world, const Frame& last, Delta& delta) const;
  // Makes the world's replicas equal to the frame, which has this replicator's schema and may be
  // any distance from the last one, either way. Call it between ticks.
  void Apply(const Frame& frame, World& world) const;

 private:
  std::unique_ptr<Schema> schema_ = std::make_unique<Schema>();
  std::vector<std::unique_ptr<AnyReplication>> components_;  // By ComponentId.
  absl::flat_hash_map<TypeId, ComponentId> ids_;
};

}  // namespace reel::engine
