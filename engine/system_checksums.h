// Takes a fingerprint of what each system changes on each tick. Two builds that part ways on a tick
// can then say which system was first to differ.
//
//   Audit audit(systems, bridge);
//   audit.Begin(world);
//   RunTick(audit.systems(), world);
//   audit.End(world);
//   Record(audit.marks());
//
// An audit belongs to one world. It works with Workers, since each system is fingerprinted by what
// it has declared that it writes.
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

class Audit {
 public:
  using Digest = std::function<uint64_t(World&)>;

  // The name of the first mark, which is of whatever changed between one tick and the next.
  static constexpr std::string_view kOutside = "outside";

  struct Mark {
    std::string_view system;
    uint16_t value = 0;  // 0 if it changed nothing, which costs a recording next to nothing.
  };

  // It sees the events and what is replicated. `more` is for the singletons by which systems hand
  // each other work. The bridge must outlive it.
  Audit(std::span<const System> systems, const Bridge& bridge,
        const std::map<TypeId, Digest>& more = {});
  Audit(const Audit&) = delete;
  Audit& operator=(const Audit&) = delete;

  std::span<const System> systems() const { return systems_; }
  void Begin(World& world) { marks_.front().value = Refresh(all_, world); }
  void End(World& world) { Refresh(all_, world); }
  std::span<const Mark> marks() const { return marks_; }

 private:
  struct Watched {
    Digest digest;
    uint64_t last = 0;
  };

  static uint16_t Refresh(std::span<Watched* const> watched, World& world);

  std::map<TypeId, Watched> watched_;
  std::vector<Watched*> all_;
  std::vector<System> systems_;
  std::vector<Mark> marks_;
};

}  // namespace reel::engine
