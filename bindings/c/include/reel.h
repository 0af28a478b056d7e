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
 * A kill cam takes only the first four sections: schemas, sources, recording and playing. The
 * catalog, lists, ranking, frames and a game's own HTTP client follow them.
 *
 * Text is UTF-8, paths too, and NULL stands for empty text or for default options. The library
 * copies what it is given. Nothing throws, and no callback may.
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

/* Takes the library's warnings, which otherwise go to standard error. NULL restores that. The
 * handler is called on any thread, for one line at a time, and must not call the library. Once
 * this returns, the old handler is never called again. */
typedef void (*reel_log_handler)(void* context, const char* line);
void reel_set_log_handler(reel_log_handler handler, void* context);

typedef struct reel_text { /* A string or bytes, which need not end with a zero byte. */
  const char* bytes;
  size_t byte_count;
} reel_text;

typedef struct reel_pair { /* A tag of a match, or a header of a request. */
  const char* key;
  const char* value;
} reel_pair;

typedef struct reel_list reel_list; /* Items that the library gives: see "Lists". */

/* Says that a callback will not be called again, so that its context can be freed. It is called
 * once, on any thread, but not if the function that was given it failed. */
typedef void (*reel_release)(void* context);

/* ---- Schemas: what a game records. docs/traces.md explains the types, roles and options. ---- */

typedef struct reel_schema reel_schema;
typedef uint32_t reel_component; /* Neither of these is ever 0. */
typedef uint32_t reel_field;

typedef struct reel_former_name {
  const char* component; /* NULL for the field's own. */
  const char* name;
} reel_former_name;

typedef struct reel_field_options {
  size_t size;
  const char* role;  /* Such as "position.x" or "player". */
  const char* blend; /* "step", "linear" or "rotation". */
  double scale;
  double step;
  int64_t wrap;
  int64_t is_list;
  const reel_former_name* formerly; /* What the field was called in earlier builds. */
  size_t formerly_count;
  int64_t is_personal; /* It is about the entity's player, and "reel erase" blanks it. */
} reel_field_options;

reel_result reel_schema_new(reel_schema** schema);
/* `type` is "bool", "int", "float", "double", "string", "bytes" or "entity". */
reel_result reel_schema_add(reel_schema* schema, const char* component, const char* name,
                            const char* type, const reel_field_options* options, reel_field* field);
/* Finds the component, or adds it with no fields. */
reel_result reel_schema_add_component(reel_schema* schema, const char* name,
                                      reel_component* component);
void reel_schema_free(reel_schema* schema);

/* The rest let old matches play in a new build. They apply when a player is given the schema. */

/* Gives a name that the component used to have. For a field, see reel_field_options. */
reel_result reel_component_formerly(reel_schema* schema, reel_component component,
                                    const char* name);
/* Says which version of a map this build has, for reel_replay.other_map. */
reel_result reel_schema_map(reel_schema* schema, const char* map, const char* version);
/* These give a field's value in matches that lack it. Otherwise it is zero or empty. */
reel_result reel_default_int(reel_schema* schema, reel_field field, int64_t value);
reel_result reel_default_real(reel_schema* schema, reel_field field, double value);
reel_result reel_default_bytes(reel_schema* schema, reel_field field, const void* bytes,
                               size_t size);
reel_result reel_default_ints(reel_schema* schema, reel_field field, const int64_t* list,
                              size_t count);
reel_result reel_default_reals(reel_schema* schema, reel_field field, const double* list,
                               size_t count);
reel_result reel_default_texts(reel_schema* schema, reel_field field, const reel_text* list,
                               size_t count);

/* ---- Sources: where matches are kept. ---- */

typedef struct reel_source reel_source;

typedef struct reel_connect_options {
  size_t size;
  const char* token;
  const char* tls_roots; /* The certificates to trust, in PEM. It implies `tls`. */
  int64_t tls;
  double call_timeout_seconds;   /* For a call that blocks. 10 by default. */
  double outage_timeout_seconds; /* How long a player waits for a lost service. 30 by default. */
  const struct reel_http_client* http_client; /* In place of the one that is built in. */
} reel_connect_options;

/* An address is an http:// or https:// URL, or HOST:PORT for gRPC. There may be several, with
 * commas between. It connects when it is first used. */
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
/* Stores a map's geometry, as a binary glTF file, unless the service has a level for this version
 * already. Then nothing is sent. docs/levels.md says what the file may hold. It blocks. */
reel_result reel_add_level(reel_source* service, const char* map, const char* map_version,
                           const void* glb, size_t size);
void reel_source_free(reel_source* source);

/* ---- Recording. ---- */

typedef struct reel_recorder reel_recorder;
typedef struct reel_frame reel_frame; /* One tick of the world: see "Frames". */

/* Whether `viewer` could see `entity` on the frame's tick, which decides what a kill cam shows. The
 * viewer is the killer's entity, or else the victim's, and those two players are always shown. It
 * is called later, on the recorder's thread, until the recorder is freed. */
typedef int32_t (*reel_sight_test)(void* context, const reel_frame* frame, uint64_t viewer,
                                   uint64_t entity);

/* Whether the victim's kill cam shows `entity` on the frame's tick. It is called as a sight test
 * is, but for every entity, the killer's too. `killer` is empty if no player caused the death. */
typedef int32_t (*reel_kill_cam_filter)(void* context, const reel_frame* frame, const char* killer,
                                        const char* victim, uint64_t entity);

/* Which way a game's coordinates and angles point. Only tools that draw a match use them. */
typedef struct reel_axes {
  size_t size;
  const char* preset;     /* "unity", "unreal", "godot" or "quake". It stands for all the rest. */
  const char* up;         /* Such as "y" or "-z". */
  const char* forward;    /* The way that a yaw of 0 faces. */
  const char* handedness; /* "left" or "right". */
  int64_t pitch_up;       /* A positive pitch looks up. */
} reel_axes;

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
  const reel_pair* tags;
  size_t tag_count;
  double history_seconds; /* How far back a filtered clip may start. It is kept in memory. */
  double window_seconds;  /* Between keyframes, from 8 to 12. 10 by default. */
  int64_t memory_bytes;   /* What may wait in memory for the service. 64 MiB by default. */
  int64_t spool_bytes;    /* What may wait on disk. 1 GiB by default. Negative for none. */
  int64_t skip_kill_cams; /* For an importer, whose kill cams no one is waiting for. */
  const reel_axes* axes;  /* Quake's by default. */
  reel_kill_cam_filter kill_cam_filter; /* If it is set, it alone decides what kill cams show. */
  void* kill_cam_filter_context;
  const reel_pair* private_tags; /* Only admins and reviewers are sent these. */
  size_t private_tag_count;
} reel_match;

reel_result reel_record(reel_source* service, const reel_schema* schema, const reel_match* match,
                        reel_recorder** recorder);
reel_result reel_record_file(const char* path, const reel_schema* schema, const reel_match* match,
                             reel_recorder** recorder);

/* These add to the current tick. A change that is not valid is left out, and reel_commit reports
 * it. Setting a field creates its entity and component. A bool or an entity is set as an int. */
void reel_set_int(reel_recorder* recorder, uint64_t entity, reel_field field, int64_t value);
void reel_set_real(reel_recorder* recorder, uint64_t entity, reel_field field, double value);
void reel_set_bytes(reel_recorder* recorder, uint64_t entity, reel_field field, const void* bytes,
                    size_t size);
void reel_set_ints(reel_recorder* recorder, uint64_t entity, reel_field field, const int64_t* list,
                   size_t count);
void reel_set_reals(reel_recorder* recorder, uint64_t entity, reel_field field, const double* list,
                    size_t count);
void reel_set_texts(reel_recorder* recorder, uint64_t entity, reel_field field,
                    const reel_text* list, size_t count);
void reel_add_component(reel_recorder* recorder, uint64_t entity, reel_component component);
void reel_drop_component(reel_recorder* recorder, uint64_t entity, reel_component component);
/* Starts an entity with no components, and ends any that had its id. */
void reel_spawn(reel_recorder* recorder, uint64_t entity);
void reel_remove(reel_recorder* recorder, uint64_t entity);
/* In a "kill", `target` died. Each reel_with function adds to the event that was last emitted. */
void reel_emit(reel_recorder* recorder, const char* type, const char* actor, const char* target);
void reel_with_text(reel_recorder* recorder, const char* key, const char* text);
void reel_with_number(reel_recorder* recorder, const char* key, double number);
void reel_with_int(reel_recorder* recorder, const char* key, int64_t value);
void reel_with_bool(reel_recorder* recorder, const char* key, int32_t value);
void reel_with_weight(reel_recorder* recorder, double weight);
void reel_add_packet(reel_recorder* recorder, const void* bytes, size_t size,
                     int32_t is_checkpoint);
/* Chooses the track that the functions above write to, until the next reel_commit. The main track
 * is 0. */
void reel_use_track(reel_recorder* recorder, uint32_t track);

/* Records the changes since the last commit as this tick. Ticks must rise, and may skip. */
reel_result reel_commit(reel_recorder* recorder, int64_t tick);
/* Says that the ticks between the last commit and the next were lost, and not merely skipped. */
void reel_mark_gap(reel_recorder* recorder);

/* These extend the match's schema, on any tick, for a game that learns of a kind of object only
 * when the first one appears. Declaring the same thing again gives the same handle. The handles are
 * for this recorder and its callbacks: a player numbers the additions in its own way. */
reel_result reel_declare_field(reel_recorder* recorder, const char* component, const char* name,
                               const char* type, const reel_field_options* options,
                               reel_field* field);
reel_result reel_declare_component(reel_recorder* recorder, const char* name,
                                   reel_component* component);

/* `audience` is "all", "server", "team:NAME" or "player:ID". */
reel_result reel_add_track(reel_recorder* recorder, const char* name, const char* audience,
                           int32_t is_bytes, uint32_t* track);
reel_result reel_set_tag(reel_recorder* recorder, const char* key, const char* value);
/* Lets an audience play these ticks by name, with reel_play_clip. */
reel_result reel_share(reel_recorder* recorder, const char* name, int64_t from, int64_t to,
                       const char* audience, const char* subject, const char* title);

/* Whether a clip shows `entity` on the frame's tick. It is called later, on the recorder's
 * thread. */
typedef int32_t (*reel_entity_filter)(void* context, const reel_frame* frame, uint64_t entity);

typedef struct reel_clip {
  size_t size;
  const char* name;
  int64_t from;
  int64_t to;                 /* It may be in the future. */
  const char* const* viewers; /* Each is "all", "team:NAME" or "player:ID". */
  size_t viewer_count;
  const char* subject; /* The player whom it is about. */
  const char* title;
  reel_entity_filter keeps; /* It needs reel_match.history_seconds. Without it, all is shown. */
  void* keeps_context;
  reel_release release;
} reel_clip;

/* The same as reel_share, for a clip that has several viewers or a filter. */
reel_result reel_share_clip(reel_recorder* recorder, const reel_clip* clip);

/* Completes the match. It is stored once no bytes are pending, which reel_flush blocks for. */
reel_result reel_end(reel_recorder* recorder);
uint64_t reel_pending_bytes(const reel_recorder* recorder);
reel_result reel_flush(reel_recorder* recorder, double timeout_seconds);
/* For importers, which outrun any game: blocks until there is no danger of dropping ticks. */
reel_result reel_wait_for_room(reel_recorder* recorder, double timeout_seconds);
/* Fails once recording has stopped for good. An outage of the service does not stop it. */
reel_result reel_recorder_status(reel_recorder* recorder);
/* Fails with the latest problem that did not stop the recording, if there has been any. */
reel_result reel_warning(reel_recorder* recorder);
/* How many windows, of about ten seconds each, were lost because memory and the spool were full. */
uint64_t reel_dropped_windows(const reel_recorder* recorder);
/* For a server with no lasting disk: the first writes what is pending to a file, and the second
 * sends such a file, or any spool. Both block. `damage` gets texts that say what could not be
 * sent, unless it is NULL. */
reel_result reel_save_pending(reel_recorder* recorder, const char* path);
reel_result reel_import_spool(reel_source* service, const char* path, reel_list** damage);
/* Blocks for up to five seconds while the service takes what is pending, and spools the rest. So
 * does a process that exits without calling it. */
void reel_recorder_free(reel_recorder* recorder);

/* ---- Playing. ---- */

typedef struct reel_player reel_player;

enum { REEL_NO_TICK = -1 };

typedef struct reel_play_options {
  size_t size;
  /* The game's current schema, to which the recording's fields are matched by name. If it is NULL,
   * the recording's own is used: see reel_find_field and reel_replay.components. */
  const reel_schema* schema;
  double timeout_seconds;
  /* The next four are for kill cams. Their length is the match's by default. Negative for none. */
  double seconds_before;
  double seconds_after;
  int64_t nearest;    /* Plays the death nearest to the tick, which need not be exact. */
  int64_t prefer_cut; /* Shows only what the victim may see, even to a caller that may see all. */
  int64_t follow;     /* For a range of a live match: waits for ticks that have yet to come. */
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
  double destination; /* The target of a seek that is under way, or else `tick`. */
  double speed;
  int32_t is_paused;
  int32_t is_live;     /* It is following the newest tick of a live match. */
  uint32_t components; /* How many the schema has. These rise when a match's schema grows. */
  uint32_t fields;
} reel_view;

/* Call it once a frame. Pointers that the player has returned last until the next call. */
reel_result reel_advance(reel_player* player, double seconds, reel_view* view);
/* For tools and tests: blocks until there is enough data to advance by one tick. */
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
size_t reel_get_texts(reel_player* player, double tick, uint64_t entity, reel_field field,
                      reel_text* list, size_t capacity);
size_t reel_get_components(reel_player* player, double tick, uint64_t entity,
                           reel_component* components, size_t capacity);
size_t reel_get_entities(reel_player* player, double tick, uint64_t* entities, size_t capacity);
/* To show what this entity's player saw, sample the other entities this many ticks earlier. */
double reel_view_lag(reel_player* player, double tick, uint64_t entity);
reel_result reel_find_field(reel_player* player, const char* component, const char* name,
                            reel_field* field); /* Once there is a frame. */

/* Each array is in order of id. An id that was reused has both ended and appeared. An entity that
 * is only being blended toward its next tick has not yet changed. */
typedef struct reel_changes {
  size_t size;
  const uint64_t* appeared;
  size_t appeared_count;
  const uint64_t* changed;
  size_t changed_count;
  const uint64_t* ended;
  size_t ended_count;
} reel_changes;

/* Compares the world at `tick` with the world at the last call of this function, across seeks too.
 * At the first call, every entity has appeared. Each call replaces the arrays of the last. */
reel_result reel_get_changes(reel_player* player, double tick, reel_changes* changes);

typedef struct reel_event {
  size_t size;
  int64_t tick;
  const char* type;
  const char* actor;
  const char* target;
  const reel_list* data; /* Of reel_datum. */
  double weight;
  int64_t has_weight;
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
int32_t reel_event_int(reel_player* player, int32_t index, const char* key, int64_t* value);
reel_result reel_get_packet(reel_player* player, int32_t index, reel_packet* packet);

typedef struct reel_replay {
  size_t size;
  const struct reel_header* header;    /* With the map that the replay starts on. */
  const struct reel_shared_clip* clip; /* NULL, unless it came from reel_play_clip. */
  const reel_list* components;         /* Of reel_component_info: all that can be sampled. */
  const reel_list* damage;             /* Of texts: the damaged data that has been skipped. */
  /* The rest say how the match differs from the schema that the player was given. */
  const reel_list* defaulted; /* Of texts: the fields that the match lacks. */
  const reel_list* ignored;   /* Of texts: the fields that the schema lacks. */
  const char* other_map;      /* A message if the build lacks its map, or that version. Or empty. */
} reel_replay;

/* Describes what is playing. It gives NULL until there is a frame. */
const reel_replay* reel_get_replay(reel_player* player);

/* Stops the fetching, without waiting for it. It gives 1 once that has stopped, so a game that
 * calls it each frame until then can free the player at no cost. */
int32_t reel_stop(reel_player* player);
/* It may block for as long as one chunk takes to decode. */
void reel_player_free(reel_player* player);

/* ---- The catalog: what is known of matches without playing them. ---- */

typedef struct reel_weight {
  const char* type;
  double weight; /* What an event of that type adds to its actor's score. */
} reel_weight;

typedef struct reel_highlight_query {
  size_t size;
  const char* player;   /* Only this player's plays. */
  const char* audience; /* Only what this audience, such as "all", may see. */
  int64_t top;          /* How many. 10 by default. */
  int64_t through;      /* Waits until a live match has this tick, so that its last kill counts. */
  double timeout_seconds;
  const reel_weight* weights;
  size_t weight_count;
} reel_highlight_query;

/* All of these block, and give a list that the caller frees. A filter may be NULL. A file holds one
 * match, and ignores `match`. */

/* Gives a page of matches, newest first, without their components, gaps, players or tracks.
 * `page` is NULL for the first, and then what reel_next_page gives, which is NULL after the last.
 */
reel_result reel_list_matches(reel_source* service, const char* player, const char* page,
                              reel_list** matches);
const char* reel_next_page(const reel_list* matches);
/* Gives a list of one match, with all that is known of it. */
reel_result reel_find_match(reel_source* source, const char* match, reel_list** matches);
/* Gives the indexed events in order. `player` may be their actor or their target. */
reel_result reel_list_events(reel_source* source, const char* match, const char* type,
                             const char* player, reel_list** events);
/* Gives every change to a player's name or team, in order. */
reel_result reel_list_roster(reel_source* source, const char* match, const char* audience,
                             reel_list** roster);
/* Gives the clips that were shared with the caller. */
reel_result reel_list_clips(reel_source* service, const char* match, reel_list** clips);
/* Gives the best plays. The first is the play of the match. */
reel_result reel_list_highlights(reel_source* source, const char* match,
                                 const reel_highlight_query* query, reel_list** highlights);

/* ---- Lists, and their items. ----
 *
 *   reel_list_highlights(service, "duel-1", NULL, &plays);
 *   for (i = 0; i < reel_list_count(plays); ++i) puts(reel_highlight_at(plays, i)->title);
 *   reel_list_free(plays);
 *
 * All that an item points to, lists too, belongs to the list or the player that gave it. */

typedef struct reel_range {
  int64_t from;
  int64_t to; /* Included. */
} reel_range;

enum { REEL_DATUM_NULL, REEL_DATUM_BOOL, REEL_DATUM_INT, REEL_DATUM_REAL, REEL_DATUM_TEXT };

typedef struct reel_datum {
  size_t size;
  const char* key;
  int64_t type;
  int64_t integer;  /* Of a bool or an int. */
  double number;    /* Of a bool, an int or a real. */
  const char* text; /* NULL, unless it is text. */
} reel_datum;

typedef struct reel_component_info {
  size_t size;
  const char* name;
  const reel_list* fields; /* Of reel_field_info. */
  reel_component component;
} reel_component_info;

typedef struct reel_field_info {
  size_t size;
  const char* name;
  const char* type;
  const reel_field_options* options;
  reel_field field;
} reel_field_info;

typedef struct reel_header { /* See reel_match. */
  size_t size;
  const char* id;
  double tick_rate;
  const char* game;
  const char* map;
  const char* map_version;
  const char* build;
  int64_t start_ms;
  const reel_list* components; /* Of reel_component_info: the schema that recording began with. */
  const reel_list* tags;       /* Of reel_pair. */
  const reel_list* unindexed;  /* Of texts. */
  double least_delay_seconds;
  int64_t clips_only;
  double kill_cam_seconds_before;
  double kill_cam_seconds_after;
  int64_t kill_cams_show_everything;
  const reel_axes* axes; /* With every member filled in. The preset is empty if they match none. */
} reel_header;

typedef struct reel_match_info {
  size_t size;
  const reel_header* header;
  const char* state; /* "live", "complete" or "abandoned". */
  reel_range ticks;  /* Both are REEL_NO_TICK until the first tick has come. */
  uint64_t bytes;
  const reel_list* gaps;    /* Of reel_range: ticks that were lost. */
  const reel_list* players; /* Of reel_roster_entry, as they were last seen. */
  const reel_list* tracks;  /* Of reel_track. */
  const reel_list* maps;    /* Of texts: the maps that its segments name. */
  const reel_list* damage;  /* Of texts: what was found wrong with a file. */
  int64_t is_public;
} reel_match_info;

typedef struct reel_track {
  size_t size;
  const char* name;
  const char* audience;
  uint32_t track;
  int32_t is_bytes;
} reel_track;

typedef struct reel_roster_entry {
  size_t size;
  const char* player;
  const char* name;
  const char* team;
  int64_t since;   /* A tick. */
  int64_t is_away; /* The player has left the match, or this team. */
} reel_roster_entry;

typedef struct reel_shared_clip {
  size_t size;
  const char* name;
  reel_range ticks;
  const reel_list* viewers; /* Of texts. */
  const char* subject;
  const char* title;
} reel_shared_clip;

typedef struct reel_highlight {
  size_t size;
  const char* player;
  reel_range ticks;
  double score;
  const char* title;       /* As in "Triple kill in 3.2 s". */
  const reel_list* events; /* Of reel_event: those that scored. */
} reel_highlight;

size_t reel_list_count(const reel_list* list);
/* Each gives NULL if the list has no such index, or holds another kind of item. */
const char* reel_text_at(const reel_list* list, size_t index);
const reel_pair* reel_pair_at(const reel_list* list, size_t index);
const reel_range* reel_range_at(const reel_list* list, size_t index);
const reel_event* reel_event_at(const reel_list* list, size_t index);
const reel_datum* reel_datum_at(const reel_list* list, size_t index);
const reel_component_info* reel_component_at(const reel_list* list, size_t index);
const reel_field_info* reel_field_at(const reel_list* list, size_t index);
const reel_match_info* reel_match_at(const reel_list* list, size_t index);
const reel_track* reel_track_at(const reel_list* list, size_t index);
const reel_roster_entry* reel_roster_entry_at(const reel_list* list, size_t index);
const reel_shared_clip* reel_clip_at(const reel_list* list, size_t index);
const reel_highlight* reel_highlight_at(const reel_list* list, size_t index);
void reel_list_free(reel_list* list);

/* ---- Ranking plays with no service. ---- */

/* What a game server remembers of the match that it is recording. */
typedef struct reel_match_log {
  size_t size;
  double tick_rate;
  reel_range ticks;         /* Only plays within these are ranked. */
  const reel_event* events; /* In order of tick, each with its `size` set. `data` is not read. */
  size_t event_count;
  const reel_roster_entry* roster; /* Likewise. It tells team kills from others. */
  size_t roster_count;
} reel_match_log;

/* Ranks plays as reel_list_highlights does, for a game server, whose token may not read. It does
 * not block. The query's `player`, `top` and `weights` apply. The caller frees the list. */
reel_result reel_rank_highlights(const reel_match_log* log, const reel_highlight_query* query,
                                 reel_list** highlights);

/* ---- Frames: what a sight test or a filter reads. ----
 *
 * A frame is one tick of the public tracks, and is valid only during the callback. These work as
 * the reel_get functions do. Values are as they were set, with no scale applied. */

int64_t reel_frame_tick(const reel_frame* frame);
int32_t reel_frame_real(const reel_frame* frame, uint64_t entity, reel_field field, double* value);
int32_t reel_frame_int(const reel_frame* frame, uint64_t entity, reel_field field, int64_t* value);
int32_t reel_frame_bytes(const reel_frame* frame, uint64_t entity, reel_field field,
                         const char** bytes, size_t* size);
size_t reel_frame_reals(const reel_frame* frame, uint64_t entity, reel_field field, double* list,
                        size_t capacity);
size_t reel_frame_ints(const reel_frame* frame, uint64_t entity, reel_field field, int64_t* list,
                       size_t capacity);
size_t reel_frame_texts(const reel_frame* frame, uint64_t entity, reel_field field, reel_text* list,
                        size_t capacity);
size_t reel_frame_components(const reel_frame* frame, uint64_t entity, reel_component* components,
                             size_t capacity);
size_t reel_frame_entities(const reel_frame* frame, uint64_t* entities, size_t capacity);

/* ---- A game's own HTTP client, for a platform that demands one. ----
 *
 * It only moves bytes: Reel does the timeouts, the cancelling and the retries. It must check the
 * server's certificate and follow no redirect, and should keep connections open. */

typedef struct reel_http_request {
  size_t size;
  const char* url; /* This and the headers last only during the call of `post`. */
  const reel_pair* headers;
  size_t header_count;
  const void* body; /* It lasts until the transfer is closed. */
  size_t byte_count;
} reel_http_request;

typedef struct reel_http_response {
  size_t size;
  char* buffer;
  size_t capacity;
  /* The client fills in the rest, at every call of `read`. */
  size_t byte_count; /* How much it put in the buffer. */
  int32_t status;    /* Such as 200, or 0 until that is known. */
  int32_t is_done;   /* It has given the whole body. */
} reel_http_response;

/* Starts a POST, and gives a transfer, or NULL if it cannot. Several threads call it at once. */
typedef void* (*reel_http_post)(void* context, const reel_http_request* request);
/* Puts the next part of the response's body in the buffer. If none has come, it first blocks for up
 * to `wait_seconds`. A live match is one long response, so bytes must not be held back. If the
 * connection fails, it gives REEL_UNAVAILABLE, and may put a message in the buffer. */
typedef reel_result (*reel_http_read)(void* transfer, double wait_seconds,
                                      reel_http_response* response);
/* Frees the transfer, and abandons its request if that is still under way. */
typedef void (*reel_http_close)(void* transfer);

typedef struct reel_http_client {
  size_t size;
  reel_http_post post;
  reel_http_read read;
  reel_http_close close;
  void* context;
  reel_release release; /* Is called once the source, its recorders and its players are freed. */
} reel_http_client;

/* NOLINTEND(modernize-*,readability-identifier-naming) */
#ifdef __cplusplus
}
#endif

#endif
