using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Reel.Tests {

  class ServiceTests : Fixture {
    public void ReadsTheCatalog() {
      Field who = Add("who", "string", "player");
      Field team = Add("team", "string", "team");
      Source service = Own(Source.Connect(StartService()));
      Recorder recorder = Own(service.Record(Schema, Match));
      recorder.Set(1, who, "ann");
      recorder.Set(1, team, "red");
      CommitTicks(recorder, 0, 49);
      recorder.Emit("kill", "ann", "bo");
      recorder.With("weapon", "rail");
      CommitTicks(recorder, 50, 249);
      recorder.Emit("capture", "ann");
      recorder.Set(1, team, "blue");
      CommitTicks(recorder, 250, 300);
      recorder.MarkGap();
      recorder.SetTag("winner", "ann");
      recorder.Share("best", 40, 60, "all", "ann", "Fine");
      recorder.Commit(400);
      recorder.End();
      recorder.Flush(Forever);
      Expect.Equal(recorder.PendingBytes + recorder.DroppedWindows, 0ul);

      MatchPage page = service.ListMatches(player: "ann");
      Expect.Items(page.Matches.Select(match => match.Header.Id), Id);
      Expect.Equal(page.Next, null);
      MatchInfo info = service.FindMatch(Id);
      Expect.Items(new[] { info.State, info.Header.Tags["winner"], info.Players.Single().Team, info.Tracks.Single().Audience },
                   "complete", "ann", "blue", "all");
      Expect.Items(info.Gaps.Prepend(info.Ticks), new TickRange(0, 400), new TickRange(301, 399));
      Expect.Items(service.ListRoster(Id).Select(entry => $"{entry.Since} {entry.Player} {entry.Team}"), "0 ann red",
                   "250 ann blue");
      IndexedEvent kill = service.ListEvents(Id, "kill").Single();
      Expect.Equal($"{kill.Event.Tick} {kill.Data.Single().Text}", "50 rail");
      SharedClip clip = service.ListClips(Id).Single();
      Expect.Items(new[] { clip.Name, clip.Subject, clip.Title, clip.Viewers.Single() }, "best", "ann", "Fine", "all");
      Expect.Equal(service.ListHighlights(Id).Single().Events.Single().Event.Type, "kill");
      var query = new HighlightQuery { Top = 1, Weights = new Dictionary<string, double> { { "capture", 100 } } };
      Highlight best = service.ListHighlights(Id, query).Single();
      Expect.Equal(best.Events.Single().Event.Type, "capture");
      Expect.Equal(Show(service.Play(null, Id, best.Ticks.From, best.Ticks.To)).Advance(0).LastTick, best.Ticks.To);
      Expect.Equal(Expect.Throws<ReelException>(() => service.FindMatch("lost")).Status, ReelStatus.NotFound);
    }

    public void SendsALevelForTheServiceToCheck() {
      Source service = Own(Source.Connect(StartService()));
      byte[] oldGltf = System.Text.Encoding.ASCII.GetBytes("glTF\x01\0\0\0".PadRight(20));
      Expect.Equal(Expect.Throws<ReelException>(() => service.AddLevel("yard", "1", oldGltf)).Message,
                   "the level cannot be stored: it is glTF 1, and Reel reads glTF 2");
    }

    public void RanksWhatAGameServerRemembers() {
      Event[] events = {
        new Event { Tick = 50, Type = "kill", Actor = "ann", Target = "cy" },
        new Event { Tick = 200, Type = "kill", Actor = "ann", Target = "bo" },
        new Event { Tick = 400, Type = "capture", Actor = "bo", Weight = 3 },
      };
      RosterEntry[] roster = {
        new RosterEntry("ann", "Ann", "red", 0),
        new RosterEntry("bo", "Bo", "blue", 0),
        new RosterEntry("cy", "Cy", "red", 0),
      };
      Highlight[] plays = Highlight.Rank(10, new TickRange(0, 500), events, roster);
      Expect.Items(plays.Select(play => $"{play.Player} {play.Events.Single().Event.Tick}"), "bo 400", "ann 200");
    }

    public void SpectatesAndControlsALiveMatch() {
      Source service = Own(Source.Connect(StartService()));
      Recorder recorder = Own(service.Record(Schema, Match));
      CommitTicks(recorder, 0, 100);
      recorder.Flush(Forever);
      Player player = Show(service.Spectate(null, Id));
      Expect.True(player.Advance(0).IsLive, "it would follow the match");

      player.SetSpeed(-2);
      player.SetPaused(true);
      player.Seek(20);
      Expect.Eventually(() => Advance(player, 0).Tick == 20, "the seek would end");
      player.Step(-1);
      View view = Advance(player, 0);
      Expect.Items(new[] { view.Tick, view.Destination, view.Speed }, 19, 19, -2);
      Expect.True(view.IsPaused && !view.IsLive, "it would have stopped following");
      player.GoLive();
      Expect.Eventually(() => player.Advance(0).Tick > 90, "it would return to the newest ticks");
      Expect.Eventually(player.Stop, "it would stop");
    }

    public void AReplayThatFailsSaysWhy() {
      Player player = Own(Own(Source.Connect(StartService())).Play(null, "lost"));
      player.Wait(Forever);
      Expect.True(!player.TryAdvance(0, out View view), "the advance would fail");
      Expect.Equal(view.State, State.Failed);
      Expect.Contains(ReelLibrary.LastError, "lost");
      Expect.Equal(player.Describe(), null);
      var changes = new EntityChanges { Appeared = { 1 } };
      player.GetChanges(0, changes);
      Expect.Items(changes.Appeared);
    }

    public void SavesWhatIsPendingForAnotherProcessToSend() {
      ReelLibrary.SetLogHandler(line => {});
      Recorder recorder = Own(Own(Source.Connect(StartService())).Record(Schema, Match));
      StopService();
      CommitTicks(recorder, 0, 50);
      recorder.WaitForRoom(Forever);
      recorder.End();
      string saved = Path.Combine(Dir, "saved");
      recorder.SavePending(saved);

      Source service = Own(Source.Connect(StartService()));
      Expect.Items(service.ImportSpool(saved));
      Expect.Equal(service.FindMatch(Id).Ticks, new TickRange(0, 50));
    }
  }

}
