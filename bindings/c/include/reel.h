/* Reel for C, and for every language that can call it: recording a match, and playing it.
 *
 *   reel_connect("127.0.0.1:7420", NULL, &service);
 *   reel_record(service, schema, &match, &recorder);
 *   each tick:   reel_set_real(recorder, 7, x, 1.5);  reel_commit(recorder, tick);
 *
 *   reel_play_kill_cam(service, "duel-1", "bo", tick, NULL, &player);
 *   each frame:  reel_advance(player, seconds, &view);
 *                reel_get_real(player, view.tick, 7, x, &at);
 *
 * Text is UTF-8, and NULL stands for empty text or for default options. Nothing throws.
 *
 * A struct that starts with `size` may grow at its end. Zero it, set `size` to its sizeof, and the
 * program will work with every later library. Zero always means the default.
 *
 * A source may be used from any thread, and any other handle from one at a time. Handles may be
 * freed in any order, and freeing NULL does nothing. A function blocks only if it says so. */
#ifndef REEL_H_
#define REEL_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */

/* These are gRPC's status codes. A function may also return one that is not listed here. */
typedef int32_t reel_result;
enum {
  REEL_OK = 0,
  REEL_INVALID_ARGUMENT = 3,
  REEL_DEADLINE_EXCEEDED = 4,
  REEL_NOT_FOUND = 5,
  REEL_PERMISSION_DENIED = 7,
  REEL_RESOURCE_EXHAUSTED = 8,
  REEL_FAILED_PRECONDITION = 9,
  REEL_UNIMPLEMENTED = 12,
  REEL_UNAVAILABLE = 14,
  REEL_DATA_LOSS = 15,
  REEL_UNAUTHENTICATED = 16
};

/* The message of the last call that failed on this thread. It lasts until the next one fails. */
const char* reel_last_error(void);
const char* reel_version(void);

/* ---- Schemas: what a game records. docs/traces.md explains the types, roles and options. ---- */

typedef struct reel_schema reel_schema;
typedef uint32_t reel_field;

typedef struct reel_field_options {
  size_t size;
  const char* role;  /* Such as "position.x" or "player". */
  const char* blend; /* "step", "linear" or "rotation". */
  double scale;
  double step;
  int64_t wrap;
  int64_t is_list;
} reel_field_options;

reel_result reel_schema_new(reel_schema** schema);
/* `type` is "bool", "int", "float", "double", "string", "bytes" or "entity". */
reel_result reel_schema_add(reel_schema* schema, const char* component, const char* name,
                            const char* type, const reel_field_options* options, reel_field* field);
void reel_schema_free(reel_schema* schema);

/* ---- Sources: where matches are kept. ---- */

typedef struct reel_source reel_source;

typedef struct reel_connect_options {
  size_t size;
  const char* token;
  const char* tls_roots; /* The certificates to trust, in PEM. It implies `tls`. */
  int64_t tls;
} reel_connect_options;

/* `addresses` is HOST:PORT, or several with commas between. It connects when it is first used. */
reel_result reel_connect(const char* addresses, const reel_connect_options* options,
                         reel_source** source);
/* These open a .reel file. The first blocks on the disk, and the second copies the bytes. */
reel_result reel_open_file(const char* path, reel_source** source);
reel_result reel_open_bytes(const void* bytes, size_t size, reel_source** source);
/* Sets the token to use once the service refuses the current one. */
void reel_source_set_token(reel_source* source, const char* token);
/* Asks the service for a token that a game server can hand to a player. It blocks. */
enum { REEL_TOKEN_SIZE = 4097 };
reel_result reel_player_token(reel_source* source, const char* match, const char* player,
                              double lifetime_seconds, char token[REEL_TOKEN_SIZE]);
void reel_source_free(reel_source* source);

/* ---- Recording. ---- */

typedef struct reel_recorder reel_recorder;

/* One tick of the public tracks, as given to a reel_sight_test. It is valid only during that call.
 * The functions that read a field return 0 if the entity has no such field of that type. Values are
 * as they were set, with no scale applied. */
typedef struct reel_frame reel_frame;
int64_t reel_frame_tick(const reel_frame* frame);
int32_t reel_frame_real(const reel_frame* frame, uint64_t entity, reel_field field, double* value);
int32_t reel_frame_int(const reel_frame* frame, uint64_t entity, reel_field field, int64_t* value);
int32_t reel_frame_bytes(const reel_frame* frame, uint64_t entity, reel_field field,
                         const char** bytes, size_t* size);

/* Whether `viewer` could see `entity` on the frame's tick, which decides what a kill cam shows. The
 * viewer is the killer's entity, or else the victim's, and those two players are always shown. It
 * is called later, on the recorder's thread, until the recorder is freed. */
typedef int32_t (*reel_sight_test)(void* context, const reel_frame* frame, uint64_t viewer,
                                   uint64_t entity);

typedef struct reel_match {
  size_t size;
  const char* id;   /* Required. */
  double tick_rate; /* Required. */
  const char* game;
  const char* map;
  const char* map_version;
  const char* build;
  int64_t start_ms;
  const char* unindexed; /* Event types too frequent to index, with commas between. */
  double least_delay_seconds;
  int64_t clips_only;
  const char* spool_directory;       /* By default, reel/spool in the user's state directory. */
  double kill_cam_seconds_before;    /* 8 by default. Negative for none. */
  double kill_cam_seconds_after;     /* 2 by default. Negative for none. */
  int64_t kill_cams_show_everything; /* For a game with no secrets. */
  reel_sight_test could_see;         /* Without it, the schema's roles decide. */
  void* could_see_context;
} reel_match;

reel_result reel_record(reel_source* service, const reel_schema* schema, const reel_match* match,
                        reel_recorder** recorder);
reel_result reel_record_file(const char* path, const reel_schema* schema, const reel_match* match,
                             reel_recorder** recorder);

/* These add to the current tick. A change that is not valid is left out, and reel_commit reports
 * it. */
void reel_set_int(reel_recorder* recorder, uint64_t entity, reel_field field, int64_t value);
void reel_set_real(reel_recorder* recorder, uint64_t entity, reel_field field, double value);
void reel_set_bytes(reel_recorder* recorder, uint64_t entity, reel_field field, const void* bytes,
                    size_t size);
void reel_set_ints(reel_recorder* recorder, uint64_t entity, reel_field field, const int64_t* list,
                   size_t count);
void reel_set_reals(reel_recorder* recorder, uint64_t entity, reel_field field, const double* list,
                    size_t count);
void reel_remove(reel_recorder* recorder, uint64_t entity);
/* In a "kill", `target` died. The next three add to the event that was last emitted. */
void reel_emit(reel_recorder* recorder, const char* type, const char* actor, const char* target);
void reel_with_text(reel_recorder* recorder, const char* key, const char* text);
void reel_with_number(reel_recorder* recorder, const char* key, double number);
void reel_with_weight(reel_recorder* recorder, double weight);
void reel_add_packet(reel_recorder* recorder, const void* bytes, size_t size,
                     int32_t is_checkpoint);
/* Chooses the track that the functions above write to, until the next reel_commit. The main track
 * is 0. */
void reel_use_track(reel_recorder* recorder, uint32_t track);

/* Records the changes since the last commit as this tick. Ticks must rise, and may skip. */
reel_result reel_commit(reel_recorder* recorder, int64_t tick);

/* `audience` is "all", "server", "team:NAME" or "player:ID". */
reel_result reel_add_track(reel_recorder* recorder, const char* name, const char* audience,
                           int32_t is_bytes, uint32_t* track);
reel_result reel_set_tag(reel_recorder* recorder, const char* key, const char* value);
/* Lets an audience play these ticks by name, with reel_play_clip. */
reel_result reel_share(reel_recorder* recorder, const char* name, int64_t from, int64_t to,
                       const char* audience, const char* subject, const char* title);

/* Completes the match. It is stored once no bytes are pending, which reel_flush blocks for. */
reel_result reel_end(reel_recorder* recorder);
uint64_t reel_pending_bytes(const reel_recorder* recorder);
reel_result reel_flush(reel_recorder* recorder, double timeout_seconds);
/* Fails with the latest problem that did not stop the recording, if there has been any. */
reel_result reel_warning(reel_recorder* recorder);
/* Blocks for up to five seconds while the service takes what is pending, and spools the rest. So
 * does a process that exits without calling it. */
void reel_recorder_free(reel_recorder* recorder);

/* ---- Playing. ---- */

typedef struct reel_player reel_player;

enum { REEL_NO_TICK = -1 };

typedef struct reel_play_options {
  size_t size;
  /* The game's current schema, to which the recording's fields are matched by name. If it is NULL,
   * the recording's own is used: see reel_find_field. */
  const reel_schema* schema;
  double timeout_seconds;
  double seconds_before; /* These two are for kill cams. The defaults are the match's. */
  double seconds_after;
} reel_play_options;

/* Plays the victim's death on that tick, and waits for it if the match is live. With REEL_NO_TICK,
 * it plays their latest death. */
reel_result reel_play_kill_cam(reel_source* source, const char* match, const char* victim,
                               int64_t tick, const reel_play_options* options,
                               reel_player** player);
/* Either end may be REEL_NO_TICK. */
reel_result reel_play_range(reel_source* source, const char* match, int64_t from, int64_t to,
                            const reel_play_options* options, reel_player** player);
reel_result reel_play_clip(reel_source* source, const char* match, const char* name,
                           const reel_play_options* options, reel_player** player);
reel_result reel_spectate(reel_source* source, const char* match, const reel_play_options* options,
                          reel_player** player);

enum { REEL_LOADING, REEL_PLAYING, REEL_PAUSED, REEL_BUFFERING, REEL_FINISHED, REEL_FAILED };

typedef struct reel_view {
  size_t size;
  int32_t state;
  int32_t has_frame; /* Without one, the rest is zero. */
  double tick;
  double tick_rate;
  int64_t first_tick;
  int64_t last_tick;
  int32_t jumped;      /* Whatever the game has smoothed, or left fading, is out of date. */
  int32_t catching_up; /* Sounds and effects should stay quiet. */
  uint32_t events;     /* How many events and packets this advance reached. */
  uint32_t packets;
} reel_view;

/* Call it once a frame. Pointers that the player has returned last until the next call. */
reel_result reel_advance(reel_player* player, double seconds, reel_view* view);
/* For tools and tests: blocks until an advance of up to one tick would not be sampled up. */
reel_result reel_wait(reel_player* player, double timeout_seconds);
void reel_set_paused(reel_player* player, int32_t paused);
void reel_set_speed(reel_player* player, double speed); /* Negative for reverse. */
void reel_step(reel_player* player, int32_t frames);
void reel_seek(reel_player* player, double tick);
void reel_go_live(reel_player* player);

/* These sample any tick from a second before the view's, blending as the schema says. Each gives 0
 * if the entity has no such field, or the field is of another type. */
int32_t reel_get_real(reel_player* player, double tick, uint64_t entity, reel_field field,
                      double* value);
int32_t reel_get_int(reel_player* player, double tick, uint64_t entity, reel_field field,
                     int64_t* value); /* Exact, and never blended. */
int32_t reel_get_bytes(reel_player* player, double tick, uint64_t entity, reel_field field,
                       const char** bytes, size_t* size); /* A zero byte follows them. */
/* These give how many there are, and copy as many as fit. */
size_t reel_get_reals(reel_player* player, double tick, uint64_t entity, reel_field field,
                      double* list, size_t capacity);
size_t reel_get_ints(reel_player* player, double tick, uint64_t entity, reel_field field,
                     int64_t* list, size_t capacity);
size_t reel_get_entities(reel_player* player, double tick, uint64_t* entities, size_t capacity);
/* To show what this entity's player saw, sample the other entities this many ticks earlier. */
double reel_view_lag(reel_player* player, double tick, uint64_t entity);
reel_result reel_find_field(reel_player* player, const char* component, const char* name,
                            reel_field* field); /* Once there is a frame. */

typedef struct reel_event {
  size_t size;
  int64_t tick;
  const char* type;
  const char* actor;
  const char* target;
} reel_event;

typedef struct reel_packet {
  size_t size;
  int64_t tick;
  uint32_t track;
  int32_t is_checkpoint;
  const void* bytes;
  size_t byte_count;
} reel_packet;

/* An index is less than the count in reel_view. REEL_DEATH is the index of a kill cam's death. */
enum { REEL_DEATH = -1 };
reel_result reel_get_event(reel_player* player, int32_t index, reel_event* event);
const char* reel_event_text(reel_player* player, int32_t index, const char* key); /* Or NULL. */
int32_t reel_event_number(reel_player* player, int32_t index, const char* key, double* number);
reel_result reel_get_packet(reel_player* player, int32_t index, reel_packet* packet);

/* It may block for as long as one chunk takes to decode. */
void reel_player_free(reel_player* player);

/* NOLINTEND(modernize-*,readability-identifier-naming) */
#ifdef __cplusplus
}
#endif

#endif
