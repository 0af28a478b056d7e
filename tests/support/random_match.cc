#include "tests/support/random_match.h"

#include <array>
#include <cmath>
#include <limits>

#include "core/base/status.h"

namespace reel::test {
namespace {

// The component whose fields move by laws.
constexpr ComponentId kMotion = 4;

template <class Real>
uint64_t NextReal(Real old, uint64_t choice, uint64_t noise) {
  using Limits = std::numeric_limits<Real>;
  const auto awkward = std::to_array<Real>({0, -Real{0}, Limits::quiet_NaN(), Limits::infinity(),
                                            -Limits::infinity(), Limits::max(), Limits::lowest(),
                                            Limits::denorm_min(), 7.038531e-26F});
  if (!std::isfinite(old)) old = 1;
  const Real any = FromWord<Real>(noise);
  const auto small = static_cast<Real>(static_cast<int>(noise % 2001) - 1000);
  const auto choices =
      std::to_array<Real>({awkward[noise % awkward.size()], std::isnan(any) ? 0 : any, small,
                           small / 80, old + small / 1000, old + Real{0.25}});
  return ToWord(choices[choice % choices.size()]);
}

}  // namespace

RandomMatch::RandomMatch(uint64_t seed, int steps)
    : random_(seed),
      steps_(steps),
      header_{.id = "random", .tick_rate = 12.5, .unindexed = {"step"}} {
  using enum FieldType;
  for (const FieldType type : {kBool, kInt, kFloat, kDouble, kString, kBytes, kEntity}) {
    header_.schema.AddField("one", {std::string(Spell(type)), type});
    header_.schema.AddField("many", {std::string(Spell(type)), type, /*list=*/true});
  }
  header_.schema.Add<int64_t>("aim", "yaw", {.role = Role::kYaw, .scale = 0.5, .wrap = 720});
  header_.schema.Add<float>("aim", "pitch", {.role = Role::kPitch, .blend = Blend::kStep});
  header_.schema.AddComponent("marker");
  for (const char* name : {"x", "speed", "last_x", "stick"}) {
    header_.schema.Add<float>("motion", name);
  }
  for (const char* name : {"z", "wide_x", "money"}) header_.schema.Add<double>("motion", name);
  for (const char* name : {"clock", "stance"}) header_.schema.Add<int64_t>("motion", name);
  frame_ = Frame(header_.schema);
}

uint64_t RandomMatch::NextWord(FieldType type, uint64_t old) {
  const uint64_t choice = random_();
  const uint64_t noise = random_();
  if (type == FieldType::kBool) return noise % 2;
  if (type == FieldType::kFloat) return NextReal(FromWord<float>(old), choice, noise);
  if (type == FieldType::kDouble) return NextReal(FromWord<double>(old), choice, noise);
  const auto choices = std::to_array<uint64_t>(
      {noise, old + 3, old + noise % 41 - 20, noise % 5, noise >> 32,
       (uint64_t{1} << noise % 64) - noise / 64 % 2, 0 - (uint64_t{1} << 31)});
  return choices[choice % choices.size()];
}

std::string RandomMatch::NextText(FieldType type) {
  const auto pieces = std::to_array<std::string_view>(
      {"a", "rail", "\"", "\\", "\n", std::string_view("\0", 1), "é", "日本", "🎯"});
  std::string text;
  for (uint64_t n = Below(20) == 0 ? 200 : Below(4); n > 0; --n) {
    text += type == FieldType::kBytes ? std::string(1, static_cast<char>(random_()))
                                      : pieces[Below(pieces.size())];
  }
  return text;
}

void RandomMatch::Change(Delta& delta, EntityId id, FieldId field) {
  const FieldSpec& spec = header_.schema.field(field);
  const Entity* entity = frame_.Find(id);
  const Component* old = entity == nullptr ? nullptr : entity->Find(field.component);
  if (!spec.is_blob()) {
    delta.SetWord(id, field, NextWord(spec.type, old == nullptr ? 0 : old->words[field.index]));
    return;
  }
  if (!spec.list) {
    delta.SetBlob(id, field, NextText(spec.type));
    return;
  }
  std::string_view was = old == nullptr ? std::string_view() : old->blob(field.index);
  std::string list;
  for (uint64_t n = Below(6); n > 0; --n) {
    const bool keep = Below(2) == 0 && !was.empty();
    if (spec.is_text()) {
      AppendText(list, keep ? std::string(TakeText(was)) : NextText(spec.type));
    } else {
      const uint64_t word = was.empty() ? 0 : TakeWord(was);
      AppendWord(list, keep ? word : NextWord(spec.type, word));
    }
  }
  delta.SetBlob(id, field, list);
}

Event RandomMatch::NextEvent() {
  const uint64_t kind = Below(60);
  Event event{.type = kind < 20 ? "kill" : "step"};
  if (kind == 0) event.type = "segment";
  if (Below(2) == 0) event.actor = "p" + std::to_string(Below(4));
  if (Below(2) == 0) event.target = "p" + std::to_string(Below(4));
  if (Below(3) == 0) event.weight = static_cast<double>(Below(100)) / 7;
  const std::vector<Scalar> values = {
      {}, true, false, static_cast<int64_t>(random_()), 0.1, 3.0, NextText(FieldType::kString)};
  for (uint64_t n = Below(7); n > 0; --n) {
    event.data.emplace_back("k" + std::to_string(n), values[Below(values.size())]);
  }
  return event;
}

void RandomMatch::Move(Delta& delta, EntityId id, Tick gap) {
  const Field<float> x{{kMotion, 0}}, speed{{kMotion, 1}}, last_x{{kMotion, 2}},
      stick{{kMotion, 3}};
  const Field<double> z{{kMotion, 4}}, wide_x{{kMotion, 5}}, money{{kMotion, 6}};
  const Field<int64_t> clock{{kMotion, 7}}, stance{{kMotion, 8}};
  const Entity* old = frame_.Find(id);
  const auto was = [&]<class T>(Field<T> field) {
    return old != nullptr ? *old->Get(field) : T{50};
  };
  const float moved = was(x) + was(speed) * static_cast<float>(gap % 8) / 32;
  delta.Set(id, x, moved);
  delta.Set(id, last_x, was(x));
  delta.Set(id, wide_x, moved);
  delta.Set(id, z, was(z) + static_cast<double>(was(speed)) / 7);
  delta.Set(id, clock, was(clock) + 80 * gap);
  if (Below(3) != 0) return;
  const float push = static_cast<float>(static_cast<int>(Below(161)) - 80) / 80;
  delta.Set(id, speed, was(speed) * 0.9F + push);
  delta.Set(id, stick, push);
  delta.Set(id, money, static_cast<double>(Below(100'000)) / 100);
  delta.Set(id, stance, Below(4) * 1'000'003);
}

absl::StatusOr<bool> RandomMatch::Next(Step& step) {
  if (steps_ == 0) return false;
  --steps_;
  step.Clear();
  step.tick = frame_.tick() + 1 +
              static_cast<Tick>(Below(200) == 0 ? Below(1'000'000) : Below(8) / 6 * Below(4));
  Delta& delta = step.on(kMainTrack);
  for (uint64_t n = Below(12); n > 0; --n) {
    const EntityId id = Below(3) == 0 ? UINT64_MAX - Below(3) : Below(6);
    const auto component = static_cast<ComponentId>(Below(kMotion));
    const size_t fields = header_.schema.component(component).fields.size();
    const uint64_t kind = Below(40);
    if (kind == 0) delta.Remove(id);
    if (kind == 1) delta.Spawn(id);
    if (kind == 2) delta.Drop(id, component);
    if (kind > 2) delta.Add(id, component);
    for (uint64_t m = kind > 3 && fields > 0 ? 1 + Below(4) : 0; m > 0; --m) {
      Change(delta, id, {component, static_cast<uint32_t>(Below(fields))});
    }
  }
  for (const EntityId id : {100, 101}) Move(delta, id, step.tick - frame_.tick());
  while (Below(6) == 0) delta.Emit(NextEvent());
  REEL_RETURN_IF_ERROR(frame_.Apply(step.tick, delta));
  return true;
}

}  // namespace reel::test
