#include <algorithm>
#include <tuple>

#include "arena/client/systems.h"
#include "arena/shared/random.h"
#include "arena/shared/shot.h"

namespace arena {
namespace {

constexpr float kBulletHole = 0.05F;  // In radius.
constexpr float kScorch = 0.6F;
constexpr float kMostGrowth = 2.5F;
constexpr Tick kDebrisTicks = Ticks(1.5);
constexpr int64_t kContactCost = 40;  // These two are in the budget's units.
constexpr int64_t kDebrisTickCost = 3;

void Queue(Contacts& contacts, Tick tick, glm::vec3 point, float reach, float radius) {
  if (const std::optional<Ray> surface = SurfaceNear(point, reach))
    contacts.waiting.push_back({tick, surface->origin, surface->direction, radius});
}

bool Overlap(const Contact& a, const Contact& b) {
  return a.radius == b.radius && a.normal == b.normal &&
         glm::distance(a.position, b.position) < a.radius + b.radius;
}

void Scatter(const Contact& contact, const Spawner<Debris>& spawner) {
  const glm::ivec3 place = Units(contact.position + contact.normal * 2.0F * Debris::kSize);
  Dice dice(static_cast<uint64_t>(contact.tick) << 32 |
            static_cast<uint32_t>(place.x + 3 * place.y));
  const bool blast = contact.radius == kScorch;
  const float speed = (blast ? 5 : 2) * static_cast<float>(kTickSeconds);
  for (int piece = blast ? 8 : 2; piece > 0; --piece) {
    const glm::vec3 stray{dice.Between(-1, 1), dice.Between(-1, 1), dice.Between(0, 1)};
    spawner.Create({contact.tick, contact.tick, {place, Units((contact.normal + stray) * speed)}});
  }
}

}  // namespace

void TouchWithShots(const Events& events, Singleton<Contacts> contacts) {
  for (const reel::Event& event : events) {
    if (event.type == kShot && event.target.empty() && WeaponOf(event) == kRifle)
      Queue(*contacts, event.tick, Shot::EndOf(event), /*reach=*/0.01F, kBulletHole);
  }
}

void TouchWithBlasts(View<const Rocket, const Body> rockets, View<const Spent> spent,
                     Singleton<Contacts> contacts, Spawner<Spent> spawner) {
  for (auto [entity, rocket, body] : rockets) {
    if (rocket.burst == 0 || spent.Contains(entity)) continue;
    spawner.Put(entity, Spent());
    Queue(*contacts, rocket.burst, Metres(body.position), /*reach=*/0.3F, kScorch);
  }
}

// Whether a mark is merged turns only on those that come after it, and each expires by itself. So a
// decal has no memory of what came before its oldest mark, and a replay that starts late agrees.
void ResolveContacts(View<Decal> decals, Singleton<Contacts> contacts,
                     Singleton<const Playhead> playhead, Singleton<Budget> budget,
                     Spawner<Decal> marks, Spawner<Debris> debris) {
  const auto expired = [&](const Contact& contact) { return Expired(*playhead, contact.tick); };
  std::vector<Contact>& waiting = contacts->waiting;
  std::erase_if(waiting, expired);
  std::ranges::sort(waiting, std::greater(), [](const Contact& contact) {
    return std::tuple(contact.tick, contact.position.x, contact.position.y, contact.position.z);
  });
  for (int done = 0;
       !waiting.empty() && done < Contacts::kMostAFrame && (done == 0 || !budget->exhausted());
       ++done) {
    Decal merged{{waiting.back()}};
    waiting.pop_back();
    for (auto [entity, decal] : decals) {
      if (!decal.marks.empty() && Overlap(decal.marks.front(), merged.marks.front()))
        std::ranges::copy(std::exchange(decal.marks, {}), std::back_inserter(merged.marks));
    }
    if (!playhead->catching_up) Scatter(merged.marks.front(), debris);
    marks.Create(std::move(merged));
    budget->Spend(kContactCost);
  }
  for (auto [entity, decal] : decals) {
    std::erase_if(decal.marks, expired);
    if (decal.marks.empty()) marks.Destroy(entity);
  }
}

Contact Decal::Outline() const {
  Contact outline = marks.front();
  for (const Contact& mark : marks)
    outline.radius =
        std::max(outline.radius, glm::distance(outline.position, mark.position) + mark.radius);
  outline.radius = std::min(outline.radius, kMostGrowth * marks.front().radius);
  return outline;
}

// Against the blocks alone, so that where a piece is does not depend on when it had its turn.
void MoveDebris(View<Debris> pieces, Singleton<const Playhead> playhead, Singleton<Budget> budget,
                Spawner<> spawner) {
  const auto now = static_cast<Tick>(playhead->tick);
  std::vector<Budget::Chore> chores;
  for (auto [entity, piece] : pieces) {
    if (now >= piece.made + kDebrisTicks) {
      spawner.Destroy(entity);
    } else if (piece.tick < now) {
      chores.push_back({piece.tick, static_cast<uint64_t>(piece.made), entity});
    }
  }
  budget->Spread(std::move(chores), [&](Entity entity) {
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
