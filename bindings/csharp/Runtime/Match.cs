using System;
using System.Collections.Generic;
using Reel.Interop;

namespace Reel {

  /// <summary>
  /// Whether the viewer could see the entity on the frame's tick, which decides what a kill cam shows. The viewer is the killer's
  /// entity, or else the victim's. It is called later, on the recorder's thread, so it should read only the frame and what never
  /// changes. If it throws, the entity is hidden.
  /// </summary>
  public delegate bool SightTest(RecordedFrame frame, ulong viewer, ulong entity);

  /// <summary>
  /// Whether the victim's kill cam shows the entity on the frame's tick. The rules for a SightTest apply, but it is called for
  /// every entity, the killer's too. The killer is empty if no player caused the death.
  /// </summary>
  public delegate bool KillCamFilter(RecordedFrame frame, string killer, string victim, ulong entity);

  /// <summary>A match to record. Id and TickRate are required. For the rest, zero and null mean the default.</summary>
  public unsafe struct Match {
    public string Id;
    public double TickRate;
    public string Game;
    public string Map;
    public string MapVersion;
    public string Build;
    /// <summary>Since the Unix epoch.</summary>
    public long StartMs;
    /// <summary>Event types too frequent to index, with commas between.</summary>
    public string Unindexed;
    /// <summary>Spectators are at least this far behind the game.</summary>
    public double LeastDelaySeconds;
    /// <summary>1 if players get only the clips that are shared with them, and no kill cams.</summary>
    public long ClipsOnly;
    /// <summary>Where data waits during an outage. By default, reel/spool in the user's state directory.</summary>
    public string SpoolDirectory;
    /// <summary>8 by default. Negative for none.</summary>
    public double KillCamSecondsBefore;
    /// <summary>2 by default. Negative for none.</summary>
    public double KillCamSecondsAfter;
    /// <summary>1 for a game with no secrets.</summary>
    public long KillCamsShowEverything;
    /// <summary>Without it, the schema's roles decide what a kill cam shows.</summary>
    public SightTest CouldSee;
    /// <summary>If it is set, it alone decides what a kill cam shows.</summary>
    public KillCamFilter KillCamFilter;
    public IReadOnlyDictionary<string, string> Tags;
    /// <summary>Only admins and reviewers are sent these.</summary>
    public IReadOnlyDictionary<string, string> PrivateTags;
    /// <summary>How far back a filtered clip may start. It is kept in memory.</summary>
    public double HistorySeconds;
    /// <summary>Between keyframes, from 8 to 12. 10 by default.</summary>
    public double WindowSeconds;
    /// <summary>What may wait in memory for the service. 64 MiB by default.</summary>
    public long MemoryBytes;
    /// <summary>What may wait on disk. 1 GiB by default. Negative for none.</summary>
    public long SpoolBytes;
    /// <summary>For an importer, whose kill cams no one is waiting for.</summary>
    public bool SkipKillCams;
    /// <summary>Such as Axes.Unity.</summary>
    public Axes Axes;

    // The one callback that the library will call, if there is any.
    internal Delegate KillCamCallback => (Delegate)KillCamFilter ?? CouldSee;

    static reel_pair* ToNative(Scratch scratch, KeyValuePair<string, string>[] given) {
      var tags = (reel_pair*)scratch.Allocate(given.Length, sizeof(reel_pair));
      for (int i = 0; i < given.Length; ++i) {
        tags[i].key = scratch.Text(given[i].Key);
        tags[i].value = scratch.Text(given[i].Value);
      }
      return tags;
    }

    internal reel_match ToNative(Scratch scratch, void* killCamContext) {
      KeyValuePair<string, string>[] tags = Scratch.EntriesOf(Tags);
      KeyValuePair<string, string>[] privateTags = Scratch.EntriesOf(PrivateTags);
      return new reel_match {
        size = (UIntPtr)sizeof(reel_match),
        id = scratch.Text(Id),
        tick_rate = TickRate,
        game = scratch.Text(Game),
        map = scratch.Text(Map),
        map_version = scratch.Text(MapVersion),
        build = scratch.Text(Build),
        start_ms = StartMs,
        unindexed = scratch.Text(Unindexed),
        least_delay_seconds = LeastDelaySeconds,
        clips_only = ClipsOnly,
        spool_directory = scratch.Text(SpoolDirectory),
        kill_cam_seconds_before = KillCamSecondsBefore,
        kill_cam_seconds_after = KillCamSecondsAfter,
        kill_cams_show_everything = KillCamsShowEverything,
        could_see = CouldSee != null ? Callbacks.CouldSee : IntPtr.Zero,
        could_see_context = killCamContext,
        tags = ToNative(scratch, tags),
        tag_count = (UIntPtr)tags.Length,
        history_seconds = HistorySeconds,
        window_seconds = WindowSeconds,
        memory_bytes = MemoryBytes,
        spool_bytes = SpoolBytes,
        skip_kill_cams = SkipKillCams ? 1 : 0,
        axes = Axes.ToNative(scratch),
        kill_cam_filter = KillCamFilter != null ? Callbacks.KillCamShows : IntPtr.Zero,
        kill_cam_filter_context = killCamContext,
        private_tags = ToNative(scratch, privateTags),
        private_tag_count = (UIntPtr)privateTags.Length,
      };
    }
  }

}
