#include <algorithm>
#include <tuple>

#include "arena/client/systems.h"
#include "arena/shared/random.h"
#include "arena/shared/shot.h"

namespace arena {
namespace {

constexpr float kBulletHoleRadius = 0.05F;
constexpr float kScorchRadius = 0.6F;
constexpr float kMaxDecalGrowth = 2.5F;  // As a multiple of the radius of one impact.
constexpr Tick kDebrisTicks = Ticks(1.5);
// These are in the budget's units.
constexpr int64_t kImpactCost = 40;
constexpr int64_t kDebrisTickCost = 3;

void QueueImpact(ImpactQueue& queue, Tick tick, glm::vec3 point, float reach, float radius) {
  if (const std::optional<Ray> surface = SurfaceNear(point, reach)) {
    queue.waiting.push_back({tick, surface->origin, surface->direction, radius});
  }
}

bool Overlap(const Impact& a, const Impact& b) {
  return a.radius == b.radius && a.normal == b.normal &&
         glm::distance(a.position, b.position) < a.radius + b.radius;
}

void SpawnDebris(const Impact& impact, const Spawner<Debris>& spawner) {
  const glm::ivec3 place = Units(impact.position + impact.normal * 2.0F * Debris::kSize);
  Random random((static_cast<uint64_t>(impact.tick) << 32) |
                static_cast<uint32_t>(place.x + 3 * place.y));
  const bool blast = impact.radius == kScorchRadius;
  const float speed = (blast ? 5 : 2) * static_cast<float>(kTickSeconds);
  const int pieces = blast ? 8 : 2;
  for (int piece = 0; piece < pieces; ++piece) {
    const glm::vec3 stray{random.Between(-1, 1), random.Between(-1, 1), random.Between(0, 1)};
    spawner.Create({.made = impact.tick,
                    .tick = impact.tick,
                    .body = {place, Units((impact.normal + stray) * speed)}});
  }
}

// Returns a decal for the impact. It takes over the impacts of any decals that it overlaps, and
// leaves those empty.
Decal MergeDecals(const Impact& impact, const View<Decal>& decals) {
  Decal merged{{impact}};
  for (auto [entity, decal] : decals) {
    if (decal.impacts.empty() || !Overlap(decal.impacts.front(), impact)) continue;
    merged.impacts.insert(merged.impacts.end(), decal.impacts.begin(), decal.impacts.end());
    decal.impacts.clear();
  }
  return merged;
}

}  // namespace

void QueueBulletImpacts(const Events& events, Singleton<ImpactQueue> queue) {
  for (const reel::Event& event : events) {
    if (event.type == kShot && event.target.empty() && WeaponOf(event) == kRifle) {
      QueueImpact(*queue, event.tick, Shot::EndOf(event), /*reach=*/0.01F, kBulletHoleRadius);
    }
  }
}

void QueueBlastImpacts(View<const Rocket, const Body> rockets, View<const BlastQueued> queued,
                       Singleton<ImpactQueue> queue, Spawner<BlastQueued> spawner) {
  for (auto [entity, rocket, body] : rockets) {
    if (rocket.burst == 0 || queued.Contains(entity)) continue;
    spawner.Put(entity, BlastQueued());
    QueueImpact(*queue, rocket.burst, Metres(body.position), /*reach=*/0.3F, kScorchRadius);
  }
}

// Whether an impact is merged depends only on later impacts, and each expires by itself. So a decal
// has no memory of what came before its oldest impact, and a replay that starts late agrees.
void ResolveImpacts(View<Decal> decals, Singleton<ImpactQueue> queue,
                    Singleton<const Playhead> playhead, Singleton<Budget> budget,
                    Spawner<Decal> decal_spawner, Spawner<Debris> debris_spawner) {
  const auto expired = [&](const Impact& impact) { return Expired(*playhead, impact.tick); };
  std::vector<Impact>& waiting = queue->waiting;
  std::erase_if(waiting, expired);
  std::ranges::sort(waiting, std::greater(), [](const Impact& impact) {
    return std::tuple(impact.tick, impact.position.x, impact.position.y, impact.position.z);
  });
  for (int done = 0; done < ImpactQueue::kMaxPerFrame && !waiting.empty(); ++done) {
    if (done > 0 && budget->exhausted()) break;
    const Impact impact = waiting.back();
    waiting.pop_back();
    Decal merged = MergeDecals(impact, decals);
    if (!playhead->catching_up) SpawnDebris(impact, debris_spawner);
    decal_spawner.Create(std::move(merged));
    budget->Spend(kImpactCost);
  }
  for (auto [entity, decal] : decals) {
    std::erase_if(decal.impacts, expired);
    if (decal.impacts.empty()) decal_spawner.Destroy(entity);
  }
}

Impact Decal::Outline() const {
  Impact outline = impacts.front();
  for (const Impact& impact : impacts) {
    const float reach = glm::distance(outline.position, impact.position) + impact.radius;
    outline.radius = std::max(outline.radius, reach);
  }
  outline.radius = std::min(outline.radius, kMaxDecalGrowth * impacts.front().radius);
  return outline;
}

// Debris ignores barriers, so that a piece's path does not depend on when the budget lets it move.
void MoveDebris(View<Debris> pieces, Singleton<const Playhead> playhead, Singleton<Budget> budget,
                Spawner<> spawner) {
  const auto now = static_cast<Tick>(playhead->tick);
  std::vector<Budget::Job> jobs;
  for (auto [entity, piece] : pieces) {
    if (now >= piece.made + kDebrisTicks) {
      spawner.Destroy(entity);
    } else if (piece.tick < now) {
      jobs.push_back({piece.tick, static_cast<uint64_t>(piece.made), entity});
    }
  }
  budget->RunJobs(std::move(jobs), [&](Entity entity) {
    auto& [made, tick, body] = *pieces.Find<Debris>(entity);
    const int64_t cost = (now - tick) * kDebrisTickCost;
    for (; tick < now; ++tick) {
      body.velocity.z -= kGravity;
      const glm::ivec3 before = body.velocity;
      Level().Slide({glm::vec3(-Debris::kSize), glm::vec3(Debris::kSize)}, body);
      if (body.velocity != before) body.velocity = (3 * body.velocity - before) / 3;  // A bounce.
    }
    return cost;
  });
}

}  // namespace arena
