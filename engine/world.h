// The storage of an entity-component-system world: entities, their pure-data components, and
// singletons. Nothing is global, so any number of worlds can live side by side.
//
//   reel::engine::World world;
//   const Entity bot = world.Create(Health{100}, Team{1});
//   for (auto [entity, health, team] : world.view<Health, const Team>()) health.points -= team.id;
//
// A world belongs to one thread at a time, except in Workers. engine/system.h has the code that
// runs over one.
#pragma once

#include <cstdint>
#include <deque>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace reel::engine {

// A handle. Once its entity is gone it stays dead, even when the index is used again.
struct Entity {
  uint32_t index = UINT32_MAX;
  uint32_t generation = 0;

  bool operator==(const Entity&) const = default;
};

using TypeId = const void*;

template <class T>
TypeId TypeIdOf() {
  static char tag;  // Only its address matters. Were it const, a linker might merge it with others.
  return &tag;
}

class AnyPool {
 public:
  virtual ~AnyPool() = default;
  virtual void Erase(Entity entity) = 0;
};

// All the components of one type, packed. Adding one never moves the others.
template <class T>
class Pool final : public AnyPool {
 public:
  size_t size() const { return entries_.size(); }
  Entity owner(size_t slot) const { return entries_[slot].first; }

  T* Find(Entity entity) {
    if (entity.index >= slots_.size() || slots_[entity.index] == kAbsent) return nullptr;
    auto& [owner, component] = entries_[slots_[entity.index]];
    return owner == entity ? &component : nullptr;
  }

  T& Put(Entity entity, T component) {
    if (T* old = Find(entity)) {
      *old = std::move(component);
      return *old;
    }
    if (entity.index >= slots_.size()) slots_.resize(entity.index + 1, kAbsent);
    slots_[entity.index] = entries_.size();
    return entries_.emplace_back(entity, std::move(component)).second;
  }

  void Erase(Entity entity) override {
    if (Find(entity) == nullptr) return;
    const uint32_t slot = slots_[entity.index];
    slots_[entries_.back().first.index] = slot;
    slots_[entity.index] = kAbsent;
    if (slot + 1 < entries_.size()) entries_[slot] = std::move(entries_.back());
    entries_.pop_back();
  }

 private:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  std::vector<uint32_t> slots_;  // By entity index.
  std::deque<std::pair<Entity, T>> entries_;
};

// The entities that have all these components, of which the const ones can only be read. It walks
// the first component's pool, so name the rarest first. A walk skips what is created during it.
template <class... Components>
class View {
 public:
  class Iterator {
   public:
    explicit Iterator(const View& view) : view_(&view), end_(std::get<0>(view.pools_)->size()) {
      Skip();
    }

    std::tuple<Entity, Components&...> operator*() const {
      return {entity(), *view_->template Find<Components>(entity())...};
    }
    Iterator& operator++() {
      ++slot_;
      Skip();
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return slot_ == end_; }

   private:
    Entity entity() const { return std::get<0>(view_->pools_)->owner(slot_); }
    void Skip() {
      while (slot_ < end_ && !view_->Contains(entity())) ++slot_;
    }

    const View* view_;
    size_t slot_ = 0;
    size_t end_;
  };

  explicit View(Pool<std::remove_const_t<Components>>&... pools) : pools_(&pools...) {}

  Iterator begin() const { return Iterator(*this); }
  std::default_sentinel_t end() const { return {}; }
  size_t Count() const {
    size_t count = 0;
    for (Iterator row = begin(); row != end(); ++row) ++count;
    return count;
  }

  bool Contains(Entity entity) const { return (... && (Find<Components>(entity) != nullptr)); }

  // `Component` is spelt as in the view, with its const.
  template <class Component>
    requires(... || std::is_same_v<Component, Components>)
  Component* Find(Entity entity) const {
    return std::get<Pool<std::remove_const_t<Component>>*>(pools_)->Find(entity);
  }

 private:
  std::tuple<Pool<std::remove_const_t<Components>>*...> pools_;
};

class World {
 public:
  // The entity exists at once.
  template <class... Components>
  Entity Create(Components... components) {
    const Entity entity = NewEntity();
    (Put(entity, std::move(components)), ...);
    return entity;
  }
  // The entity lasts until EndTick, so that every system of a tick sees the same ones.
  void Destroy(Entity entity) { to_destroy_.push_back(entity); }
  void EndTick();
  bool Alive(Entity entity) const {
    return entity.index < generations_.size() && generations_[entity.index] == entity.generation;
  }

  // Adds the component, or replaces it. Does nothing for an entity that is gone.
  template <class T>
  void Put(Entity entity, T component) {
    if (Alive(entity)) pool<T>().Put(entity, std::move(component));
  }
  // Takes effect at once, so it is not for use during a walk, or by systems.
  template <class T>
  void Remove(Entity entity) {
    pool<T>().Erase(entity);
  }
  template <class T>
  T* Find(Entity entity) {
    return pool<T>().Find(entity);
  }

  template <class... Components>
  View<Components...> view() {
    return View<Components...>(pool<std::remove_const_t<Components>>()...);
  }

  // The world's one T, which starts as T().
  template <class T>
  T& singleton() {
    auto held = singletons_.find(TypeIdOf<T>());
    if (held == singletons_.end()) {
      held = singletons_.emplace(TypeIdOf<T>(), std::make_shared<T>()).first;
    }
    return *static_cast<T*>(held->second.get());
  }

 private:
  template <class T>
  Pool<T>& pool() {
    auto held = pools_.find(TypeIdOf<T>());
    if (held == pools_.end()) {
      held = pools_.emplace(TypeIdOf<T>(), std::make_unique<Pool<T>>()).first;
    }
    return static_cast<Pool<T>&>(*held->second);
  }

  Entity NewEntity();

  std::vector<uint32_t> generations_;  // By index.
  std::vector<uint32_t> free_;
  std::vector<Entity> to_destroy_;
  absl::flat_hash_map<TypeId, std::unique_ptr<AnyPool>> pools_;
  absl::flat_hash_map<TypeId, std::shared_ptr<void>> singletons_;
};

}  // namespace reel::engine
