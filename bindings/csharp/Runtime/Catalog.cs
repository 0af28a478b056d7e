using System;
using System.Collections.Generic;
using Reel.Interop;

namespace Reel {

  public sealed unsafe class MatchPage {
    /// <summary>Without their components, gaps, players or tracks.</summary>
    public readonly MatchInfo[] Matches;
    /// <summary>Null on the last page.</summary>
    public readonly string Next;

    internal MatchPage(IntPtr list) {
      Matches = NativeList.Matches(list);
      Next = Utf8.Decode(Native.reel_next_page(list));
    }
  }

  public sealed unsafe class MatchInfo {
    public readonly MatchHeader Header;
    /// <summary>"live", "complete" or "abandoned".</summary>
    public readonly string State;
    /// <summary>Both ends are Source.NoTick until the first tick has come.</summary>
    public readonly TickRange Ticks;
    public readonly ulong Bytes;
    /// <summary>Ticks that were lost.</summary>
    public readonly TickRange[] Gaps;
    /// <summary>As they were last seen.</summary>
    public readonly RosterEntry[] Players;
    public readonly TrackInfo[] Tracks;
    /// <summary>The maps that its segments name.</summary>
    public readonly string[] Maps;
    /// <summary>What was found wrong with a file.</summary>
    public readonly string[] Damage;
    public readonly bool IsPublic;

    internal MatchInfo(reel_match_info* match) {
      Header = new MatchHeader(match->header);
      State = Utf8.Decode(match->state);
      Ticks = new TickRange(match->ticks);
      Bytes = match->bytes;
      Gaps = NativeList.Ranges(match->gaps);
      Players = NativeList.Roster(match->players);
      Tracks = NativeList.Tracks(match->tracks);
      Maps = NativeList.Texts(match->maps);
      Damage = NativeList.Texts(match->damage);
      IsPublic = match->is_public != 0;
    }
  }

  public sealed unsafe class TrackInfo {
    public readonly uint Id;
    public readonly string Name;
    public readonly string Audience;
    public readonly bool IsBytes;

    internal TrackInfo(reel_track* track) {
      Id = track->track;
      Name = Utf8.Decode(track->name);
      Audience = Utf8.Decode(track->audience);
      IsBytes = track->is_bytes != 0;
    }
  }

  /// <summary>A player's name and team, from a tick on.</summary>
  public sealed unsafe class RosterEntry {
    public readonly string Player;
    public readonly string Name;
    public readonly string Team;
    public readonly long Since;
    /// <summary>The player has left the match, or this team.</summary>
    public readonly bool IsAway;

    public RosterEntry(string player, string name, string team, long since, bool isAway = false) {
      Player = player;
      Name = name;
      Team = team;
      Since = since;
      IsAway = isAway;
    }

    internal RosterEntry(reel_roster_entry* entry) {
      Player = Utf8.Decode(entry->player);
      Name = Utf8.Decode(entry->name);
      Team = Utf8.Decode(entry->team);
      Since = entry->since;
      IsAway = entry->is_away != 0;
    }

    internal reel_roster_entry ToNative(Scratch scratch) {
      return new reel_roster_entry {
        size = (UIntPtr)sizeof(reel_roster_entry),
        player = scratch.Text(Player),
        name = scratch.Text(Name),
        team = scratch.Text(Team),
        since = Since,
        is_away = IsAway ? 1 : 0,
      };
    }
  }

  /// <summary>An event from the catalog, with its data.</summary>
  public sealed unsafe class IndexedEvent {
    public readonly Event Event;
    public readonly EventDatum[] Data;

    internal IndexedEvent(reel_event* native) {
      Event = new Event(native);
      Data = NativeList.Data(native->data);
    }
  }

  /// <summary>One player's play. To show it, pass its ticks to Source.Play.</summary>
  public sealed unsafe class Highlight {
    public readonly string Player;
    public readonly TickRange Ticks;
    public readonly double Score;
    /// <summary>As in "Triple kill in 3.2 s".</summary>
    public readonly string Title;
    /// <summary>Those that scored.</summary>
    public readonly IndexedEvent[] Events;

    internal Highlight(reel_highlight* highlight) {
      Player = Utf8.Decode(highlight->player);
      Ticks = new TickRange(highlight->ticks);
      Score = highlight->score;
      Title = Utf8.Decode(highlight->title);
      Events = NativeList.Events(highlight->events);
    }

    /// <summary>Ranks plays as Source.ListHighlights does, for a game server, whose token may not read. The events and the roster
    /// are in order of tick. It does not block.</summary>
    public static Highlight[] Rank(double tickRate, TickRange ticks, IReadOnlyList<Event> events,
                                   IReadOnlyList<RosterEntry> roster, HighlightQuery query = default(HighlightQuery)) {
      using (Scratch scratch = Scratch.Rent()) {
        var log = new reel_match_log {
          size = (UIntPtr)sizeof(reel_match_log),
          tick_rate = tickRate,
          ticks = new reel_range { from = ticks.From, to = ticks.To },
          event_count = Scratch.CountOf(events),
          roster_count = Scratch.CountOf(roster),
        };
        log.events = (reel_event*)scratch.Allocate((int)log.event_count, sizeof(reel_event));
        for (int i = 0; i < (int)log.event_count; ++i) {
          log.events[i] = events[i].ToNative(scratch);
        }
        log.roster = (reel_roster_entry*)scratch.Allocate((int)log.roster_count, sizeof(reel_roster_entry));
        for (int i = 0; i < (int)log.roster_count; ++i) {
          log.roster[i] = roster[i].ToNative(scratch);
        }
        reel_highlight_query native = Source.ToNative(query, scratch);
        ReelLibrary.Check(Native.reel_rank_highlights(&log, &native, out IntPtr highlights));
        return NativeList.Take(highlights, NativeList.Highlights);
      }
    }
  }

}
