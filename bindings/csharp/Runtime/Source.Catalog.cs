using System;
using System.Collections.Generic;
using Reel.Interop;

namespace Reel {

  // What is known of matches without playing them. A filter may be null. A file holds one match, and ignores the match's id.
  public sealed unsafe partial class Source {
    /// <summary>Gives a page of matches, newest first. The page is null for the first, and then MatchPage.Next. It
    /// blocks.</summary>
    public MatchPage ListMatches(string player = null, string page = null) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_list_matches(this, scratch.Text(player), scratch.Text(page), out IntPtr matches));
        return NativeList.Take(matches, list => new MatchPage(list));
      }
    }

    /// <summary>Gives all that is known of a match. It blocks.</summary>
    public MatchInfo FindMatch(string match) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_find_match(this, scratch.Text(match), out IntPtr matches));
        return NativeList.Take(matches, NativeList.Matches)[0];
      }
    }

    /// <summary>Gives the indexed events in order. The player may be their actor or their target. It blocks.</summary>
    public IndexedEvent[] ListEvents(string match, string type = null, string player = null) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(
            Native.reel_list_events(this, scratch.Text(match), scratch.Text(type), scratch.Text(player), out IntPtr events));
        return NativeList.Take(events, NativeList.Events);
      }
    }

    /// <summary>Gives every change to a player's name or team, in order. It blocks.</summary>
    public RosterEntry[] ListRoster(string match, string audience = null) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_list_roster(this, scratch.Text(match), scratch.Text(audience), out IntPtr roster));
        return NativeList.Take(roster, NativeList.Roster);
      }
    }

    /// <summary>Gives the clips that were shared with the caller. It blocks.</summary>
    public SharedClip[] ListClips(string match) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_list_clips(this, scratch.Text(match), out IntPtr clips));
        return NativeList.Take(clips, NativeList.Clips);
      }
    }

    /// <summary>Gives the best plays. The first is the play of the match. It blocks.</summary>
    public Highlight[] ListHighlights(string match, HighlightQuery query = default(HighlightQuery)) {
      using (Scratch scratch = Scratch.Rent()) {
        reel_highlight_query native = ToNative(query, scratch);
        ReelLibrary.Check(Native.reel_list_highlights(this, scratch.Text(match), &native, out IntPtr highlights));
        return NativeList.Take(highlights, NativeList.Highlights);
      }
    }

    internal static reel_highlight_query ToNative(HighlightQuery query, Scratch scratch) {
      KeyValuePair<string, double>[] given = Scratch.EntriesOf(query.Weights);
      var weights = (reel_weight*)scratch.Allocate(given.Length, sizeof(reel_weight));
      for (int i = 0; i < given.Length; ++i) {
        weights[i].type = scratch.Text(given[i].Key);
        weights[i].weight = given[i].Value;
      }
      return new reel_highlight_query {
        size = (UIntPtr)sizeof(reel_highlight_query),
        player = scratch.Text(query.Player),
        audience = scratch.Text(query.Audience),
        top = query.Top,
        through = query.Through,
        timeout_seconds = query.TimeoutSeconds,
        weights = weights,
        weight_count = (UIntPtr)given.Length,
      };
    }
  }

}
