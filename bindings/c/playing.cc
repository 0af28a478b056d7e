#include <cmath>
#include <ranges>

#include "bindings/c/boundary.h"
#include "core/base/text.h"
#include "playback/kill_cam_timeout.h"
#include "reel/player.h"

struct reel_player {  // NOLINT(readability-identifier-naming)
  std::shared_ptr<reel::Source> source;
  reel::Player player;
};

namespace reel::c {
namespace {

static_assert(REEL_LOADING == static_cast<int>(Player::State::kLoading) &&
              REEL_FAILED == static_cast<int>(Player::State::kFailed));

struct Wishes {
  reel_play_options options;
  std::optional<Build> build;
  std::optional<Duration> timeout;
};

reel_result Start(reel_source* source, const reel_play_options* options, reel_player** player,
                  const auto& open) {
  return Make(player, [&]() -> absl::StatusOr<std::unique_ptr<reel_player>> {
    REEL_RETURN_IF_ERROR(Needs(source));
    Wishes wishes;
    REEL_ASSIGN_OR_RETURN(wishes.options, Given(options));
    if (wishes.options.schema != nullptr) wishes.build.emplace(wishes.options.schema->schema);
    if (wishes.options.timeout_seconds != 0) {
      REEL_ASSIGN_OR_RETURN(wishes.timeout, Lasting(wishes.options.timeout_seconds));
    }
    REEL_ASSIGN_OR_RETURN(Player opened, absl::StatusOr<Player>(open(*source->source, wishes)));
    return std::make_unique<reel_player>(reel_player{source->source, std::move(opened)});
  });
}

std::optional<Tick> IfAny(int64_t tick) {
  return tick != REEL_NO_TICK ? std::optional(tick) : std::nullopt;
}

reel_result Ask(reel_player* handle, const auto& call) {
  return Guarded([&] { return handle != nullptr ? call(handle->player) : Needs(handle); });
}

void Control(reel_player* handle, const auto& call) {
  Ask(handle, [&](Player& player) { return call(player), absl::OkStatus(); });
}

// Gives zero if there is no frame.
template <class Read>
auto Sampled(reel_player* handle, double tick, const Read& read) {
  std::invoke_result_t<Read, const Sample&> result{};
  Control(handle, [&](Player& player) {
    if (player.has_frame() && !std::isnan(tick)) result = read(player.timeline().At(tick));
  });
  return result;
}

// A field that an entity has.
struct Held {
  const Sample& sample;
  FieldId id;
  const FieldSpec& spec;
  const Component& component;

  bool whole() const { return !spec.is_text() && !spec.is_real(); }
};

template <class Read>
auto Get(reel_player* handle, double tick, EntityId entity, reel_field field, const Read& read) {
  return Sampled(handle, tick,
                 [&](const Sample& sample) -> std::invoke_result_t<Read, const Held&> {
                   const FieldId id = FromHandle(field);
                   const Schema& schema = sample.frame().schema();
                   const Entity* owner = sample.frame().Find(entity);
                   const Component* component =
                       owner != nullptr && schema.Has(id) ? owner->Find(id.component) : nullptr;
                   if (component == nullptr) return {};
                   return read(Held{sample, id, schema.field(id), *component});
                 });
}

template <class T>
int32_t Give(T* result, const T& value) {
  if (result != nullptr) *result = value;
  return 1;
}

size_t CopyOut(const auto& all, auto* list, size_t capacity) {
  if (list != nullptr)
    std::ranges::copy(all | std::views::take(std::min(capacity, all.size())), list);
  return all.size();
}

const Event* EventAt(reel_player* handle, int32_t index) {
  if (handle == nullptr || !handle->player.has_frame()) return nullptr;
  const std::optional<Event>& death = handle->player.clip().subject;
  if (index == REEL_DEATH) return death ? &*death : nullptr;
  const std::vector<Event>& events = handle->player.events();
  return index >= 0 && index < std::ssize(events) ? &events[index] : nullptr;
}

const Scalar* DatumAt(reel_player* handle, int32_t index, const char* key) {
  const Event* event = EventAt(handle, index);
  return event != nullptr && key != nullptr ? event->Find(key) : nullptr;
}

}  // namespace

extern "C" {

reel_result reel_play_kill_cam(reel_source* source, const char* match, const char* victim,
                               int64_t tick, const reel_play_options* options,
                               reel_player** player) {
  return Start(source, options, player, [&](Source& from, const Wishes& wishes) {
    KillCamRequest request{.match = Text(match),
                           .victim = Text(victim),
                           .at = IfAny(tick),
                           .exact = tick != REEL_NO_TICK,
                           .timeout = wishes.timeout};
    if (wishes.options.seconds_before != 0) request.seconds_before = wishes.options.seconds_before;
    if (wishes.options.seconds_after != 0) request.seconds_after = wishes.options.seconds_after;
    return Player(from.KillCam(WithUsualTimeout(std::move(request))), wishes.build);
  });
}

reel_result reel_play_range(reel_source* source, const char* match, int64_t from, int64_t to,
                            const reel_play_options* options, reel_player** player) {
  return Start(source, options, player, [&](Source& holder, const Wishes& wishes) {
    return Player(
        holder,
        {.match = Text(match), .from = IfAny(from), .to = IfAny(to), .timeout = wishes.timeout},
        wishes.build);
  });
}

reel_result reel_play_clip(reel_source* source, const char* match, const char* name,
                           const reel_play_options* options, reel_player** player) {
  return Start(source, options, player,
               [&](Source& /*from*/, const Wishes& wishes) -> absl::StatusOr<Player> {
                 if (source->service == nullptr)
                   return FailedPrecondition("a file has no shared clips");
                 return Player(source->service->ReadClip({Text(match), Text(name), wishes.timeout}),
                               wishes.build);
               });
}

reel_result reel_spectate(reel_source* source, const char* match, const reel_play_options* options,
                          reel_player** player) {
  return Start(source, options, player, [&](Source& from, const Wishes& wishes) {
    return Player::Spectate(from, {Text(match), wishes.timeout}, wishes.build);
  });
}

reel_result reel_advance(reel_player* player, double seconds, reel_view* view) {
  return Ask(player, [&](Player& it) -> absl::Status {
    REEL_RETURN_IF_ERROR(Lasting(seconds).status());
    const Player::State state = it.Advance(seconds);
    reel_view now{};
    if (it.has_frame())
      now = {.has_frame = 1,
             .tick = it.tick(),
             .tick_rate = it.clip().header.tick_rate,
             .first_tick = it.ticks().from,
             .last_tick = it.ticks().to,
             .jumped = it.jumped(),
             .catching_up = it.catching_up(),
             .events = static_cast<uint32_t>(it.events().size()),
             .packets = static_cast<uint32_t>(it.packets().size())};
    now.state = static_cast<int32_t>(state);
    REEL_RETURN_IF_ERROR(Fill(view, now));
    return state == Player::State::kFailed ? it.status() : absl::OkStatus();
  });
}

reel_result reel_wait(reel_player* player, double timeout_seconds) {
  return Ask(player, [&](Player& it) -> absl::Status {
    REEL_ASSIGN_OR_RETURN(const Duration timeout, Lasting(timeout_seconds));
    const double one_tick = it.has_frame() ? 1 / it.clip().header.tick_rate : 0;
    return it.Wait(timeout, one_tick) ? absl::OkStatus()
                                      : DeadlineExceeded("the next frame has yet to come");
  });
}

void reel_set_paused(reel_player* player, int32_t paused) {
  Control(player, [&](Player& it) { paused != 0 ? it.Pause() : it.Play(); });
}
void reel_set_speed(reel_player* player, double speed) {
  Control(player, [&](Player& it) { it.SetSpeed(speed); });
}
void reel_step(reel_player* player, int32_t frames) {
  Control(player, [&](Player& it) { it.Step(frames); });
}
void reel_seek(reel_player* player, double tick) {
  Control(player, [&](Player& it) { it.Seek(tick); });
}
void reel_go_live(reel_player* player) {
  Control(player, [](Player& it) { it.GoLive(); });
}

int32_t reel_get_real(reel_player* player, double tick, uint64_t entity, reel_field field,
                      double* value) {
  return Get(player, tick, entity, field, [&](const Held& held) {
    return held.spec.is_number() && !held.spec.list
               ? Give(value, held.sample.Number(entity, held.id).value_or(0))
               : 0;
  });
}

int32_t reel_get_int(reel_player* player, double tick, uint64_t entity, reel_field field,
                     int64_t* value) {
  return Get(player, tick, entity, field, [&](const Held& held) {
    return held.whole() && !held.spec.list
               ? Give(value, FromWord<int64_t>(held.component.words[held.id.index]))
               : 0;
  });
}

int32_t reel_get_bytes(reel_player* player, double tick, uint64_t entity, reel_field field,
                       const char** bytes, size_t* size) {
  return Get(player, tick, entity, field, [&](const Held& held) {
    if (!held.spec.is_text() || held.spec.list) return 0;
    const std::string& blob = held.component.blob(held.id.index);
    Give(size, blob.size());
    return Give(bytes, blob.c_str());
  });
}

size_t reel_get_reals(reel_player* player, double tick, uint64_t entity, reel_field field,
                      double* list, size_t capacity) {
  return Get(player, tick, entity, field, [&](const Held& held) {
    return held.spec.is_number() && held.spec.list
               ? CopyOut(held.sample.Numbers(entity, held.id), list, capacity)
               : 0;
  });
}

size_t reel_get_ints(reel_player* player, double tick, uint64_t entity, reel_field field,
                     int64_t* list, size_t capacity) {
  return Get(player, tick, entity, field, [&](const Held& held) {
    return held.whole() && held.spec.list
               ? CopyOut(FromBlob<std::vector<int64_t>>(held.component.blob(held.id.index)), list,
                         capacity)
               : 0;
  });
}

size_t reel_get_entities(reel_player* player, double tick, uint64_t* entities, size_t capacity) {
  return Sampled(player, tick, [&](const Sample& sample) {
    size_t count = 0;
    for (const auto& [id, entity] : sample.frame().entities()) {
      if (entities != nullptr && count < capacity) entities[count] = id;
      ++count;
    }
    return count;
  });
}

double reel_view_lag(reel_player* player, double tick, uint64_t entity) {
  return Sampled(player, tick, [&](const Sample& sample) { return sample.ViewLag(entity); });
}

reel_result reel_find_field(reel_player* player, const char* component, const char* name,
                            reel_field* field) {
  return Ask(player, [&](Player& it) -> absl::Status {
    REEL_RETURN_IF_ERROR(Needs(field));
    if (!it.has_frame()) return FailedPrecondition("the player has no frame yet");
    const std::optional<FieldId> id =
        it.timeline().At(it.tick()).frame().schema().FindField(Text(component), Text(name));
    if (!id)
      return NotFound("the match has no field {}", Quoted(Text(component) + "." + Text(name)));
    *field = ToHandle(*id);
    return absl::OkStatus();
  });
}

reel_result reel_get_event(reel_player* player, int32_t index, reel_event* event) {
  return Guarded([&] {
    const Event* found = EventAt(player, index);
    if (found == nullptr) return NotFound("there is no event {}", index);
    return Fill(event,
                {0, found->tick, found->type.c_str(), found->actor.c_str(), found->target.c_str()});
  });
}

const char* reel_event_text(reel_player* player, int32_t index, const char* key) {
  const auto* text = std::get_if<std::string>(DatumAt(player, index, key));
  return text != nullptr ? text->c_str() : nullptr;
}

int32_t reel_event_number(reel_player* player, int32_t index, const char* key, double* number) {
  const Scalar* datum = DatumAt(player, index, key);
  if (const auto* whole = std::get_if<int64_t>(datum))
    return Give(number, static_cast<double>(*whole));
  if (const auto* truth = std::get_if<bool>(datum)) return Give(number, *truth ? 1.0 : 0.0);
  const auto* real = std::get_if<double>(datum);
  return real != nullptr ? Give(number, *real) : 0;
}

reel_result reel_get_packet(reel_player* player, int32_t index, reel_packet* packet) {
  return Ask(player, [&](Player& it) {
    if (!it.has_frame() || index < 0 || index >= std::ssize(it.packets()))
      return NotFound("there is no packet {}", index);
    const Packet& found = it.packets()[index];
    return Fill(packet, {0, found.tick, found.track, found.checkpoint, found.data.data(),
                         found.data.size()});
  });
}

void reel_player_free(reel_player* player) { delete player; }

}  // extern "C"
}  // namespace reel::c
