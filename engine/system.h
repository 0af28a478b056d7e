// A system is a plain function, so it has no state, and its signature is its whole declaration: it
// can reach nothing that its parameters do not name.
//
//   void Poison(View<Health, const Poisoned> victims, Singleton<const Rules> rules);
//
//   const std::vector<System> systems = {System::Of<Poison>("poison"), ...};
//   RunTick(systems, world);
//
// A list of systems is a constant that any number of worlds, on any threads, can share.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/world.h"
#include "reel/match.h"

namespace reel::engine {

// The tick's events: on a server those emitted so far, and on a client those that have been
// reached.
using Events = std::vector<Event>;

// The world's one T, which can only be read if it is const.
template <class T>
class Singleton {
 public:
  explicit Singleton(T& value) : value_(&value) {}

  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  T* value_;
};

// Lets a system create and destroy entities, and give them these components.
template <class... Components>
class Spawner {
 public:
  explicit Spawner(World& world) : world_(&world) {}

  Entity Create(Components... components) const { return world_->Create(std::move(components)...); }
  void Destroy(Entity entity) const { world_->Destroy(entity); }
  template <class T>
    requires(... || std::is_same_v<T, Components>)
  void Put(Entity entity, T component) const {
    world_->Put(entity, std::move(component));
  }

 private:
  World* world_;
};

// Says that a system reads, or writes, one type of component or singleton. Creating or destroying
// entities counts as writing the type Entity.
struct Access {
  TypeId type;
  bool writes;

  template <class T>
  static Access To() {
    return {TypeIdOf<std::remove_const_t<T>>(), !std::is_const_v<T>};
  }
  bool operator==(const Access&) const = default;
};

// What each kind of parameter declares, and how it is supplied.
template <class T>
struct Parameter;

template <class... Components>
struct Parameter<View<Components...>> {
  static void Declare(std::vector<Access>& access) {
    (access.push_back(Access::To<Components>()), ...);
  }
  static View<Components...> From(World& world) { return world.view<Components...>(); }
};

template <class... Components>
struct Parameter<Spawner<Components...>> {
  static void Declare(std::vector<Access>& access) {
    access.insert(access.end(), {Access::To<Entity>(), Access::To<Components>()...});
  }
  static Spawner<Components...> From(World& world) {
    (world.view<Components>(), ...);  // Creates the pools.
    return Spawner<Components...>(world);
  }
};

template <class T>
struct Parameter<Singleton<T>> {
  static void Declare(std::vector<Access>& access) { access.push_back(Access::To<T>()); }
  static Singleton<T> From(World& world) {
    return Singleton<T>(world.singleton<std::remove_const_t<T>>());
  }
};

template <class T>
  requires std::is_same_v<std::remove_const_t<T>, Events>
struct Parameter<T&> {
  static void Declare(std::vector<Access>& access) { access.push_back(Access::To<T>()); }
  static T& From(World& world) { return world.singleton<Events>(); }
};

// Whether every parameter of a function is one of the kinds above.
template <class Function>
inline constexpr bool kDeclaresAll = false;
template <class... Parameters>
  requires(... && requires(World& world) { Parameter<Parameters>::From(world); })
inline constexpr bool kDeclaresAll<void (*)(Parameters...)> = true;

struct System {
  std::string_view name;
  std::function<void(World&)> run;
  // Makes the pools and singletons that it needs, after which running it only looks them up.
  void (*prepare)(World&) = nullptr;
  std::vector<Access> access;

  template <auto kFunction>
    requires kDeclaresAll<decltype(kFunction)>
  static System Of(std::string_view name) {
    return [name]<class... Parameters>(void (* /*signature*/)(Parameters...)) {
      System system{name, [](World& world) { kFunction(Parameter<Parameters>::From(world)...); },
                    [](World& world) { (Parameter<Parameters>::From(world), ...); }};
      (Parameter<Parameters>::Declare(system.access), ...);
      return system;
    }(kFunction);
  }
};

// Runs the systems in order, and ends the tick. engine/workers.h runs them side by side.
void RunTick(std::span<const System> systems, World& world);

}  // namespace reel::engine
