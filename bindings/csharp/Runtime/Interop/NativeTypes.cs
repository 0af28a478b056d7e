// The structs and callbacks of reel.h, which explains them, in its order and with its names.
using System;
using System.Runtime.InteropServices;

#pragma warning disable 649  // Some members are set only by the library.

namespace Reel.Interop {

  unsafe struct reel_text {
    public byte* bytes;
    public UIntPtr byte_count;
  }

  unsafe struct reel_pair {
    public byte* key;
    public byte* value;
  }

  unsafe struct reel_former_name {
    public byte* component;
    public byte* name;
  }

  unsafe struct reel_field_options {
    public UIntPtr size;
    public byte* role;
    public byte* blend;
    public double scale;
    public double step;
    public long wrap;
    public long is_list;
    public reel_former_name* formerly;
    public UIntPtr formerly_count;
    public long is_personal;
  }

  unsafe struct reel_connect_options {
    public UIntPtr size;
    public byte* token;
    public byte* tls_roots;
    public long tls;
    public double call_timeout_seconds;
    public double outage_timeout_seconds;
    public reel_http_client* http_client;
  }

  unsafe struct reel_axes {
    public UIntPtr size;
    public byte* preset;
    public byte* up;
    public byte* forward;
    public byte* handedness;
    public long pitch_up;
  }

  unsafe struct reel_match {
    public UIntPtr size;
    public byte* id;
    public double tick_rate;
    public byte* game;
    public byte* map;
    public byte* map_version;
    public byte* build;
    public long start_ms;
    public byte* unindexed;
    public double least_delay_seconds;
    public long clips_only;
    public byte* spool_directory;
    public double kill_cam_seconds_before;
    public double kill_cam_seconds_after;
    public long kill_cams_show_everything;
    public IntPtr could_see;
    public void* could_see_context;
    public reel_pair* tags;
    public UIntPtr tag_count;
    public double history_seconds;
    public double window_seconds;
    public long memory_bytes;
    public long spool_bytes;
    public long skip_kill_cams;
    public reel_axes* axes;
    public IntPtr kill_cam_filter;
    public void* kill_cam_filter_context;
    public reel_pair* private_tags;
    public UIntPtr private_tag_count;
  }

  unsafe struct reel_clip {
    public UIntPtr size;
    public byte* name;
    public long from;
    public long to;
    public byte** viewers;
    public UIntPtr viewer_count;
    public byte* subject;
    public byte* title;
    public IntPtr keeps;
    public void* keeps_context;
    public IntPtr release;
  }

  struct reel_play_options {
    public UIntPtr size;
    public IntPtr schema;
    public double timeout_seconds;
    public double seconds_before;
    public double seconds_after;
    public long nearest;
    public long prefer_cut;
    public long follow;
  }

  struct reel_view {
    public UIntPtr size;
    public int state;
    public int has_frame;
    public double tick;
    public double tick_rate;
    public long first_tick;
    public long last_tick;
    public int jumped;
    public int catching_up;
    public uint events;
    public uint packets;
    public double destination;
    public double speed;
    public int is_paused;
    public int is_live;
    public uint components;
    public uint fields;
  }

  unsafe struct reel_changes {
    public UIntPtr size;
    public ulong* appeared;
    public UIntPtr appeared_count;
    public ulong* changed;
    public UIntPtr changed_count;
    public ulong* ended;
    public UIntPtr ended_count;
  }

  unsafe struct reel_event {
    public UIntPtr size;
    public long tick;
    public byte* type;
    public byte* actor;
    public byte* target;
    public IntPtr data;
    public double weight;
    public long has_weight;
  }

  unsafe struct reel_packet {
    public UIntPtr size;
    public long tick;
    public uint track;
    public int is_checkpoint;
    public void* bytes;
    public UIntPtr byte_count;
  }

  unsafe struct reel_replay {
    public UIntPtr size;
    public reel_header* header;
    public reel_shared_clip* clip;
    public IntPtr components;
    public IntPtr damage;
    public IntPtr defaulted;
    public IntPtr ignored;
    public byte* other_map;
  }

  unsafe struct reel_weight {
    public byte* type;
    public double weight;
  }

  unsafe struct reel_highlight_query {
    public UIntPtr size;
    public byte* player;
    public byte* audience;
    public long top;
    public long through;
    public double timeout_seconds;
    public reel_weight* weights;
    public UIntPtr weight_count;
  }

  struct reel_range {
    public long from;
    public long to;
  }

  unsafe struct reel_datum {
    public UIntPtr size;
    public byte* key;
    public long type;
    public long integer;
    public double number;
    public byte* text;
  }

  unsafe struct reel_component_info {
    public UIntPtr size;
    public byte* name;
    public IntPtr fields;
    public uint component;
  }

  unsafe struct reel_field_info {
    public UIntPtr size;
    public byte* name;
    public byte* type;
    public reel_field_options* options;
    public uint field;
  }

  unsafe struct reel_header {
    public UIntPtr size;
    public byte* id;
    public double tick_rate;
    public byte* game;
    public byte* map;
    public byte* map_version;
    public byte* build;
    public long start_ms;
    public IntPtr components;
    public IntPtr tags;
    public IntPtr unindexed;
    public double least_delay_seconds;
    public long clips_only;
    public double kill_cam_seconds_before;
    public double kill_cam_seconds_after;
    public long kill_cams_show_everything;
    public reel_axes* axes;
  }

  unsafe struct reel_match_info {
    public UIntPtr size;
    public reel_header* header;
    public byte* state;
    public reel_range ticks;
    public ulong bytes;
    public IntPtr gaps;
    public IntPtr players;
    public IntPtr tracks;
    public IntPtr maps;
    public IntPtr damage;
    public long is_public;
  }

  unsafe struct reel_track {
    public UIntPtr size;
    public byte* name;
    public byte* audience;
    public uint track;
    public int is_bytes;
  }

  unsafe struct reel_roster_entry {
    public UIntPtr size;
    public byte* player;
    public byte* name;
    public byte* team;
    public long since;
    public long is_away;
  }

  unsafe struct reel_match_log {
    public UIntPtr size;
    public double tick_rate;
    public reel_range ticks;
    public reel_event* events;
    public UIntPtr event_count;
    public reel_roster_entry* roster;
    public UIntPtr roster_count;
  }

  unsafe struct reel_shared_clip {
    public UIntPtr size;
    public byte* name;
    public reel_range ticks;
    public IntPtr viewers;
    public byte* subject;
    public byte* title;
  }

  unsafe struct reel_highlight {
    public UIntPtr size;
    public byte* player;
    public reel_range ticks;
    public double score;
    public byte* title;
    public IntPtr events;
  }

  unsafe struct reel_http_request {
    public UIntPtr size;
    public byte* url;
    public reel_pair* headers;
    public UIntPtr header_count;
    public void* body;
    public UIntPtr byte_count;
  }

  unsafe struct reel_http_response {
    public UIntPtr size;
    public byte* buffer;
    public UIntPtr capacity;
    public UIntPtr byte_count;
    public int status;
    public int is_done;
  }

  unsafe struct reel_http_client {
    public UIntPtr size;
    public IntPtr post;
    public IntPtr read;
    public IntPtr close;
    public void* context;
    public IntPtr release;
  }

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  unsafe delegate void reel_log_handler(void* context, byte* line);

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  unsafe delegate void reel_release(void* context);

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  unsafe delegate int reel_sight_test(void* context, IntPtr frame, ulong viewer, ulong entity);

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  unsafe delegate int reel_kill_cam_filter(void* context, IntPtr frame, byte* killer, byte* victim, ulong entity);

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  unsafe delegate int reel_entity_filter(void* context, IntPtr frame, ulong entity);

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  unsafe delegate void* reel_http_post(void* context, reel_http_request* request);

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  unsafe delegate int reel_http_read(void* transfer, double wait_seconds, reel_http_response* response);

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  unsafe delegate void reel_http_close(void* transfer);

}
