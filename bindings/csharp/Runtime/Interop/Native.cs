using System;
using System.Runtime.InteropServices;

namespace Reel.Interop {

  // The functions of reel.h, which explains them, in its order and with its names. Nothing but the handles is marshalled, so a
  // call allocates nothing.
  static unsafe class Native {
    const string Library = "reel";
    const CallingConvention Cdecl = CallingConvention.Cdecl;

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* reel_last_error();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* reel_version();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_log_handler(IntPtr handler, void* context);

    // Schemas.
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_schema_new(out Schema schema);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_schema_add(Schema schema, byte* component, byte* name, byte* type, reel_field_options* options,
                                             uint* field);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_schema_add_component(Schema schema, byte* name, uint* component);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_schema_free(IntPtr schema);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_component_formerly(Schema schema, uint component, byte* name);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_schema_map(Schema schema, byte* map, byte* version);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_default_int(Schema schema, uint field, long value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_default_real(Schema schema, uint field, double value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_default_bytes(Schema schema, uint field, void* bytes, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_default_ints(Schema schema, uint field, long* list, UIntPtr count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_default_reals(Schema schema, uint field, double* list, UIntPtr count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_default_texts(Schema schema, uint field, reel_text* list, UIntPtr count);

    // Sources.
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_connect(byte* addresses, reel_connect_options* options, out Source source);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_open_file(byte* path, out Source source);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_open_bytes(void* bytes, UIntPtr size, out Source source);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_source_set_token(Source source, byte* token);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_player_token(Source source, byte* match, byte* player, double lifetime_seconds, byte* token);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_add_level(Source service, byte* map, byte* map_version, void* glb, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_source_free(IntPtr source);

    // Recording.
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_record(Source service, Schema schema, reel_match* match, out Recorder recorder);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_record_file(byte* path, Schema schema, reel_match* match, out Recorder recorder);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_int(Recorder recorder, ulong entity, uint field, long value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_real(Recorder recorder, ulong entity, uint field, double value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_bytes(Recorder recorder, ulong entity, uint field, void* bytes, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_ints(Recorder recorder, ulong entity, uint field, long* list, UIntPtr count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_reals(Recorder recorder, ulong entity, uint field, double* list, UIntPtr count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_texts(Recorder recorder, ulong entity, uint field, reel_text* list, UIntPtr count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_add_component(Recorder recorder, ulong entity, uint component);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_drop_component(Recorder recorder, ulong entity, uint component);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_spawn(Recorder recorder, ulong entity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_remove(Recorder recorder, ulong entity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_emit(Recorder recorder, byte* type, byte* actor, byte* target);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_with_text(Recorder recorder, byte* key, byte* text);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_with_number(Recorder recorder, byte* key, double number);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_with_int(Recorder recorder, byte* key, long value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_with_bool(Recorder recorder, byte* key, int value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_with_weight(Recorder recorder, double weight);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_add_packet(Recorder recorder, void* bytes, UIntPtr size, int is_checkpoint);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_use_track(Recorder recorder, uint track);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_commit(Recorder recorder, long tick);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_mark_gap(Recorder recorder);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_declare_field(Recorder recorder, byte* component, byte* name, byte* type,
                                                reel_field_options* options, uint* field);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_declare_component(Recorder recorder, byte* name, uint* component);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_add_track(Recorder recorder, byte* name, byte* audience, int is_bytes, uint* track);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_set_tag(Recorder recorder, byte* key, byte* value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_share(Recorder recorder, byte* name, long from, long to, byte* audience, byte* subject,
                                        byte* title);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_share_clip(Recorder recorder, reel_clip* clip);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_end(Recorder recorder);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern ulong reel_pending_bytes(Recorder recorder);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_flush(Recorder recorder, double timeout_seconds);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_wait_for_room(Recorder recorder, double timeout_seconds);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_recorder_status(Recorder recorder);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_warning(Recorder recorder);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern ulong reel_dropped_windows(Recorder recorder);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_save_pending(Recorder recorder, byte* path);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_import_spool(Source service, byte* path, out IntPtr damage);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_recorder_free(IntPtr recorder);

    // Playing.
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_play_kill_cam(Source source, byte* match, byte* victim, long tick, reel_play_options* options,
                                                out Player player);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_play_range(Source source, byte* match, long from, long to, reel_play_options* options,
                                             out Player player);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_play_clip(Source source, byte* match, byte* name, reel_play_options* options,
                                            out Player player);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_spectate(Source source, byte* match, reel_play_options* options, out Player player);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_advance(Player player, double seconds, reel_view* view);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_wait(Player player, double timeout_seconds);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_paused(Player player, int paused);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_set_speed(Player player, double speed);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_step(Player player, int frames);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_seek(Player player, double tick);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_go_live(Player player);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_get_real(Player player, double tick, ulong entity, uint field, double* value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_get_int(Player player, double tick, ulong entity, uint field, long* value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_get_bytes(Player player, double tick, ulong entity, uint field, byte** bytes, UIntPtr* size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_get_reals(Player player, double tick, ulong entity, uint field, double* list,
                                                UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_get_ints(Player player, double tick, ulong entity, uint field, long* list,
                                               UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_get_texts(Player player, double tick, ulong entity, uint field, reel_text* list,
                                                UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_get_components(Player player, double tick, ulong entity, uint* components,
                                                     UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_get_entities(Player player, double tick, ulong* entities, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern double reel_view_lag(Player player, double tick, ulong entity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_find_field(Player player, byte* component, byte* name, uint* field);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_get_changes(Player player, double tick, reel_changes* changes);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_get_event(Player player, int index, reel_event* @event);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* reel_event_text(Player player, int index, byte* key);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_event_number(Player player, int index, byte* key, double* number);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_event_int(Player player, int index, byte* key, long* value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_get_packet(Player player, int index, reel_packet* packet);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_replay* reel_get_replay(Player player);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_stop(Player player);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_player_free(IntPtr player);

    // The catalog.
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_list_matches(Source service, byte* player, byte* page, out IntPtr matches);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* reel_next_page(IntPtr matches);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_find_match(Source source, byte* match, out IntPtr matches);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_list_events(Source source, byte* match, byte* type, byte* player, out IntPtr events);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_list_roster(Source source, byte* match, byte* audience, out IntPtr roster);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_list_clips(Source service, byte* match, out IntPtr clips);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_list_highlights(Source source, byte* match, reel_highlight_query* query, out IntPtr highlights);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_rank_highlights(reel_match_log* log, reel_highlight_query* query, out IntPtr highlights);

    // Lists.
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_list_count(IntPtr list);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* reel_text_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_pair* reel_pair_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_range* reel_range_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_event* reel_event_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_datum* reel_datum_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_component_info* reel_component_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_field_info* reel_field_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_match_info* reel_match_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_track* reel_track_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_roster_entry* reel_roster_entry_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_shared_clip* reel_clip_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern reel_highlight* reel_highlight_at(IntPtr list, UIntPtr index);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void reel_list_free(IntPtr list);

    // Frames.
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern long reel_frame_tick(IntPtr frame);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_frame_real(IntPtr frame, ulong entity, uint field, double* value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_frame_int(IntPtr frame, ulong entity, uint field, long* value);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int reel_frame_bytes(IntPtr frame, ulong entity, uint field, byte** bytes, UIntPtr* size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_frame_reals(IntPtr frame, ulong entity, uint field, double* list, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_frame_ints(IntPtr frame, ulong entity, uint field, long* list, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_frame_texts(IntPtr frame, ulong entity, uint field, reel_text* list, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_frame_components(IntPtr frame, ulong entity, uint* components, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr reel_frame_entities(IntPtr frame, ulong* entities, UIntPtr capacity);
  }

}
