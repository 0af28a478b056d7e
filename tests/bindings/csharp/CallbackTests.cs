using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Reel.Tests {

  class CallbackTests : Fixture {
    public const string LeaveOpenFlag = "--leave-open";
    public const string LeaveWarningFlag = "--leave-warning";
    const BindingFlags AnyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

    readonly ConcurrentQueue<string> log = new ConcurrentQueue<string>();
    readonly Field who;

    public CallbackTests() {
      who = Add("who", "string", "player");
      ReelLibrary.SetLogHandler(log.Enqueue);
    }

    // HeaderTests shows that no import or struct has a delegate in it, so these are the only ways in.
    public void EveryCallbackIsOneThatIl2CppAllows() {
      Type[] types = typeof(Source).Assembly.GetTypes();
      object given = types.Single(type => type.Name == "Callbacks").GetField("delegates", AnyStatic).GetValue(null);
      Delegate[] callbacks = ((IEnumerable<Delegate>)given).ToArray();
      Expect.Equal(callbacks.Length, types.Count(type => type.IsDefined(typeof(UnmanagedFunctionPointerAttribute))));
      foreach (Delegate callback in callbacks) {
        MethodInfo method = callback.Method;
        Expect.True(method.IsStatic && callback.Target == null, $"{method.Name} would be static");
        Expect.True(!method.IsGenericMethod && !method.DeclaringType.IsGenericType, $"{method.Name} would not be generic");
        CustomAttributeData mark =
            method.CustomAttributes.Single(one => one.AttributeType.Name == "MonoPInvokeCallbackAttribute");
        Expect.Equal(mark.ConstructorArguments.Single().Value, callback.GetType());
      }
      string[] files = Directory.GetFiles(Path.Combine(SourceDir, "bindings/csharp"), "*.cs", SearchOption.AllDirectories);
      Expect.Equal(files.Sum(file => Regex.Matches(File.ReadAllText(file), "GetFunctionPointerForDelegate").Count), 1);
    }

    public void ASightTestDecidesWhatAKillCamShows() {
      Field x = Add("x", "float");
      Field room = Add("room", "int");
      Match.CouldSee = (frame, viewer, entity) => frame.GetText(viewer, who) == "ann" && frame.Tick >= 80 &&
                                                  frame.GetReal(entity, x) > 0 && frame.GetInt(entity, room) == 1;
      Source service = Own(Source.Connect(StartService()));
      Recorder recorder = RecordPlayers(service, Schema, Match, who);
      Match.CouldSee = null;  // Only the recorder keeps it alive.
      CollectGarbage();
      recorder.Set(3, x, 1.0);
      recorder.Set(3, room, 1);
      recorder.Set(4, x, 1.0);
      RecordKill(Own(recorder));

      Expect.Items<ulong>(EntitiesAt(Show(service.PlayKillCam(null, Id, "bo", 100)), 20), 1, 2, 3, 4);
      var options = new PlayOptions { PreferCut = true, Nearest = true };
      Player player = Show(service.PlayKillCam(null, Id, "bo", 99, options));
      Expect.Items<ulong>(EntitiesAt(player, 20), 1, 2);
      Expect.Eventually(() => Advance(player, 0.1).Tick >= 80, "it would play");
      Expect.Items<ulong>(EntitiesAt(player, 80), 1, 2, 3);
    }

    public void AKillCamFilterDecidesAloneAndKnowsTheVictim() {
      Match.CouldSee = (frame, viewer, entity) => true;
      Match.KillCamFilter = (frame, killer, victim, entity) => killer == "ann" && frame.GetText(entity, who) == victim;
      Source service = Own(Source.Connect(StartService()));
      RecordKill(Own(RecordPlayers(service, Schema, Match, who)));

      var options = new PlayOptions { PreferCut = true };
      Expect.Items<ulong>(EntitiesAt(Show(service.PlayKillCam(null, Id, "bo", 100, options)), 20), 2);
    }

    public void ASightTestThatThrowsHidesTheEntityAndIsLoggedOnce() {
      Match.CouldSee = (frame, viewer, entity) => { throw new InvalidOperationException("no physics here"); };
      Source service = Own(Source.Connect(StartService()));
      RecordKill(Own(RecordPlayers(service, Schema, Match, who)));
      Expect.Items<ulong>(EntitiesAt(Show(service.PlayKillCam(null, Id, "bo", 100, new PlayOptions { PreferCut = true })), 20), 1,
                          2);
      Expect.Items(log, "the game's sight test threw InvalidOperationException: no physics here");
    }

    public void AFilterReadsTheFrameAndIsThenLetGo() {
      Field marks = AddList("marks", "string");
      Field place = AddList("place", "float");
      Field friends = AddList("friends", "int");
      Match.HistorySeconds = 30;
      Source service = Own(Source.Connect(StartService()));
      Recorder recorder = Own(RecordPlayers(service, Schema, Match, who));
      recorder.Set(1, marks, new[] { "lit" });
      recorder.Set(1, place, new[] { 0.5f });
      recorder.Set(1, friends, new[] { 2L });
      CommitTicks(recorder, 0, 20);

      var seen = new ConcurrentQueue<string>();
      WeakReference captured = OnAnotherThread(() => {
        var texts = new string[1];  // Only the filter keeps this alive.
        EntityFilter keeps = (frame, entity) => {
          if (entity == 4) {
            throw new InvalidOperationException("not that one");
          }
          var reals = new double[1];
          var ints = new long[1];
          var name = new char[3];
          int counts = frame.GetTexts(1, marks, texts) + frame.GetReals(1, place, reals) + frame.GetInts(1, friends, ints) +
                       frame.GetText(1, who, name) + frame.GetBytes(1, who, new byte[0]) +
                       frame.GetComponents(1, new ComponentId[1]) + frame.GetEntities(new ulong[1]);
          seen.Enqueue($"{texts[0]} {reals[0] * 2} {ints[0]} {new string(name)} {counts}");
          return entity != 2;
        };
        recorder.Share(
            new SharedClip { Name = "down", Ticks = new TickRange(5, 25), Viewers = new[] { "player:bo", "team:red" } }, keeps);
        return new WeakReference(texts);
      });
      CollectGarbage();
      CommitTicks(recorder, 21, 30);
      recorder.Flush(Forever);

      Player player = Show(service.PlayClip(null, Id, "down"));
      Expect.Items<ulong>(EntitiesAt(player, 5), 1, 3);
      Expect.Items(player.Describe().Clip.Viewers, "player:bo", "team:red");
      Expect.Items(seen.Distinct(), "lit 1 2 ann 14");
      Expect.Items(log, "the game's clip filter threw InvalidOperationException: not that one");
      Expect.Eventually(() => IsCollected(captured), "the filter would be released");
    }

    public void RecordsAndPlaysThroughTheGamesOwnHttpClient() {
      string url = StartService();
      WeakReference released = OnAnotherThread(() => {
        var client = new SocketHttpClient();
        Source service = Source.Connect(url, new ConnectOptions { HttpClient = client });
        using (Recorder recorder = RecordPlayers(service, Schema, Match, who)) {
          RecordKill(recorder);
        }
        using (Player player = service.PlayKillCam(null, Id, "bo", 100)) {
          service.Dispose();
          Expect.Eventually(() => Advance(player, 0.1).State == State.Finished, "it would play");
          Expect.Equal(player.GetText(120, 1, who), "ann");
        }
        Expect.True(client.Posts > 1, "the client would be used");
        Expect.Equal(client.Open, 0);
        return new WeakReference(client);
      });
      Expect.Eventually(() => IsCollected(released), "the client would be released");
    }

    public void AnHttpClientThatThrowsFailsTheCall() {
      var client = new ThrowingClient();
      // This client opens no connection.
      Source service =
          Own(Source.Connect("http://127.0.0.1:7421", new ConnectOptions { HttpClient = client, CallTimeoutSeconds = 1 }));
      Expect.Contains(Expect.Throws<ReelException>(() => service.FindMatch(Id)).Message, "IOException: in Read");
      Expect.Contains(log.First(), "HTTP transfer threw IOException: in Dispose");
      client.PostThrows = true;
      Expect.Equal(Expect.Throws<ReelException>(() => service.FindMatch(Id)).Status, ReelStatus.Unavailable);
      Expect.Contains(log.Last(), "HTTP client threw IOException: in Post");
    }

    public void TheLogHandlerGetsWarningsAndMayThrow() {
      ReelLibrary.SetLogHandler(line => {
        log.Enqueue(line);
        throw new InvalidOperationException();
      });
      Match.MemoryBytes = 1;
      Match.SpoolBytes = -1;
      Recorder recorder = Own(Own(Source.Connect(StartService())).Record(Schema, Match));
      StopService();
      long tick = 0;
      Expect.Eventually(() => recorder.TryCommit(++tick) && log.Any(line => line.Contains("being dropped")), "it would warn");
      Expect.Contains(log.First(), Id);
      Expect.True(recorder.Warning != null, "the recorder would keep the warning");
    }

    public void AProcessMayExitWithItsCallbacksInUse() {
      string url = StartService();
      RunManaged("Tests.exe", LeaveOpenFlag, url, Match.SpoolDirectory);
      Expect.Equal(Own(Source.Connect(url)).FindMatch(Id).Ticks, new TickRange(0, 110));
    }

#if MONO
    // Unity's editor unloads the domain whenever it reloads its scripts. .NET has only one.
    public void ADomainMayBeUnloadedWithItsCallbacksInUse() {
      string url = StartService();
      AppDomain domain = AppDomain.CreateDomain("scripts");
      domain.ExecuteAssembly(typeof(Runner).Assembly.Location, new[] { LeaveOpenFlag, url, Match.SpoolDirectory });
      AppDomain.Unload(domain);
      Expect.Equal(Own(Source.Connect(url)).FindMatch(Id).Ticks, new TickRange(0, 110));
    }
#endif

    // The program that the tests above run.
    public static void ExitWithHandlesOpen(string url, string spools) {
      ReelLibrary.SetLogHandler(Console.WriteLine);
      Schema schema = Schema.Create();
      Field player = schema.Add("thing", "who", "string", new FieldOptions { Role = "player" });
      Source service = Source.Connect(url, new ConnectOptions { HttpClient = new SocketHttpClient() });
      var match = new Match { Id = Id, TickRate = 10, SpoolDirectory = spools, CouldSee = (frame, viewer, entity) => true };
      Recorder recorder = RecordPlayers(service, schema, match, player);
      CommitTicks(recorder, 0, 99);
      recorder.Flush(Forever);
      Advance(service.Spectate(null, Id), 0);
      recorder.Emit("kill", "ann", "bo");
      CommitTicks(recorder, 100, 110);
    }

    public void AProcessMayExitWithOnlyItsLogHandlerInUse() {
      string url = StartService();
      StopService();
      Expect.Contains(RunManaged("Tests.exe", LeaveWarningFlag, url), "being dropped");
    }

    // The program that the test above runs.
    public static void ExitWithARecorderThatWarns(string url) {
      var lines = new ConcurrentQueue<string>();
      ReelLibrary.SetLogHandler(lines.Enqueue);
      var match = new Match { Id = Id, TickRate = 10, MemoryBytes = 1, SpoolBytes = -1 };
      Recorder recorder = Source.Connect(url).Record(Schema.Create(), match);
      long tick = 0;
      Expect.Eventually(() => recorder.TryCommit(++tick) && !lines.IsEmpty, "it would warn");
      Console.WriteLine(lines.First());
    }

    static Recorder RecordPlayers(Source service, Schema schema, Match match, Field player) {
      Recorder recorder = service.Record(schema, match);
      ulong entity = 0;
      foreach (string name in new[] { "ann", "bo", "cy", "di" }) {
        recorder.Set(++entity, player, name);
      }
      return recorder;
    }

    static void RecordKill(Recorder recorder) {
      CommitTicks(recorder, 0, 99);
      recorder.Emit("kill", "ann", "bo");
      CommitTicks(recorder, 100, 130);
      recorder.Flush(Forever);
    }

    // Mono keeps alive whatever a thread's stack may point to, even by a stale slot.
    static T OnAnotherThread<T>(Func<T> work) {
      var task = new Task<T>(work);
      var thread = new Thread(task.RunSynchronously);
      thread.Start();
      thread.Join();
      return task.Result;
    }

    static void CollectGarbage() {
      GC.Collect();
      GC.WaitForPendingFinalizers();
    }

    static bool IsCollected(WeakReference reference) {
      CollectGarbage();
      return !reference.IsAlive;
    }

    class ThrowingClient : IHttpClient, IHttpTransfer {
      public bool PostThrows;

      public IHttpTransfer Post(HttpPost request) {
        if (PostThrows) {
          throw new IOException("in Post");
        }
        return this;
      }

      public HttpProgress Read(double waitSeconds, Span<byte> buffer) {
        throw new IOException("in Read");
      }

      public void Dispose() {
        throw new IOException("in Dispose");
      }
    }
  }

}
