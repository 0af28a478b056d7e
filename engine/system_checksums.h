// Takes a checksum of what each system changes on each tick. When two builds diverge on a tick, the
// checksums say which system was the first to differ.
//
//   SystemChecksums checksums(systems, replicator);
//   checksums.BeginTick(world);
//   RunTick(checksums.systems(), world);
//   checksums.EndTick(world);
//   Record(checksums.values());
//
// Use each instance with one world only. It is safe with Workers, since a system's checksum reads
// only the types that the system has declared that it writes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "engine/replicator.h"
#include "engine/system.h"

namespace reel::engine {

class SystemChecksums {
 public:
  // Hashes all that a world holds of one type.
  using Hasher = std::function<uint64_t(World&)>;

  // The name of the first checksum, which covers whatever changed between two ticks.
  static constexpr std::string_view kOutside = "outside";

  struct Checksum {
    std::string_view system;
    uint16_t value = 0;  // 0 if the system changed nothing, which is very cheap to record.
  };

  // The checksums cover events and replicated components. `extra_hashers` adds the singletons
  // through which systems hand each other work. The replicator must outlive this.
  SystemChecksums(std::span<const System> systems, const Replicator& replicator,
                  const std::map<TypeId, Hasher>& extra_hashers = {});
  SystemChecksums(const SystemChecksums&) = delete;
  SystemChecksums& operator=(const SystemChecksums&) = delete;

  // Run these in place of the original systems. Each also updates its own checksum.
  std::span<const System> systems() const { return systems_; }
  void BeginTick(World& world) { values_.front().value = Rehash(all_types_, world); }
  void EndTick(World& world) { Rehash(all_types_, world); }
  // kOutside's checksum, and then each system's, in order.
  std::span<const Checksum> values() const { return values_; }

 private:
  struct WatchedType {
    Hasher hasher;
    uint64_t last_hash = 0;
  };

  // Returns a checksum of how these types have changed since they were last hashed.
  static uint16_t Rehash(std::span<WatchedType* const> types, World& world);

  std::map<TypeId, WatchedType> watched_;
  std::vector<WatchedType*> all_types_;
  std::vector<System> systems_;
  std::vector<Checksum> values_;
};

}  // namespace reel::engine
