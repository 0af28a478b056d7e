// Reel for C#: a thin binding over reel.h, which explains each call. It uses only what Unity and
// Mono have. Failures throw ReelException, and a frame's calls allocate nothing unless they give
// text.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Reel {

  public sealed class ReelException : Exception {
    public ReelException(int status, string message) : base(message) {
      Status = status;
    }

    public int Status { get; }
  }

  public struct Field {
    internal uint Id;
  }

  // Structs that are passed to the library keep the order of members in reel.h, but may end sooner.
  public struct FieldOptions {
    internal UIntPtr Size;
    [MarshalAs(Native.Utf8)]
    public string Role;
    [MarshalAs(Native.Utf8)]
    public string Blend;
    public double Scale;
    public double Step;
    public long Wrap;
    public long IsList;
  }

  public struct Match {
    internal UIntPtr Size;
    [MarshalAs(Native.Utf8)]
    public string Id;
    public double TickRate;
    [MarshalAs(Native.Utf8)]
    public string Game;
    [MarshalAs(Native.Utf8)]
    public string Map;
    [MarshalAs(Native.Utf8)]
    public string MapVersion;
    [MarshalAs(Native.Utf8)]
    public string Build;
    public long StartMs;
    [MarshalAs(Native.Utf8)]
    public string Unindexed;
    public double LeastDelaySeconds;
    public long ClipsOnly;
    [MarshalAs(Native.Utf8)]
    public string SpoolDirectory;
    public double KillCamSecondsBefore;
    public double KillCamSecondsAfter;
    public long KillCamsShowEverything;
  }

  public enum State { Loading, Playing, Paused, Buffering, Finished, Failed }

  public struct View {
    internal UIntPtr Size;
    public State State;
    public bool HasFrame;
    public double Tick;
    public double TickRate;
    public long FirstTick;
    public long LastTick;
    public bool Jumped;
    public bool CatchingUp;
    public int Events;
    public int Packets;
  }

  public struct Event {
    public long Tick;
    public string Type;
    public string Actor;
    public string Target;
  }

  public abstract class Handle : SafeHandle {
    protected Handle() : base(IntPtr.Zero, true) {}

    public override bool IsInvalid => handle == IntPtr.Zero;
  }

  public sealed class Schema : Handle {
    public static Schema Create() {
      Native.Check(Native.reel_schema_new(out Schema schema));
      return schema;
    }

    public Field Add(string component, string name, string type, FieldOptions options = default(FieldOptions)) {
      options.Size = Native.SizeOf<FieldOptions>();
      Native.Check(Native.reel_schema_add(this, Native.CString(component), Native.CString(name), Native.CString(type),
                                          ref options, out uint id));
      return new Field { Id = id };
    }

    protected override bool ReleaseHandle() {
      Native.reel_schema_free(handle);
      return true;
    }
  }

  public sealed class Source : Handle {
    public const long NoTick = -1;

    public static Source Connect(string addresses, string token = null, bool tls = false) {
      var options = new Native.ConnectOptions { Size = Native.SizeOf<Native.ConnectOptions>(), Token = token, Tls = tls ? 1 : 0 };
      Native.Check(Native.reel_connect(Native.CString(addresses), ref options, out Source source));
      return source;
    }

    public static Source Open(byte[] file) {
      Native.Check(Native.reel_open_bytes(file, (UIntPtr)file.Length, out Source source));
      return source;
    }

    public void SetToken(string token) => Native.reel_source_set_token(this, Native.CString(token));

    public string PlayerToken(string match, string player, double lifetimeSeconds = 3600) {
      var token = new byte[4097];
      Native.Check(Native.reel_player_token(this, Native.CString(match), Native.CString(player), lifetimeSeconds, token));
      return Encoding.UTF8.GetString(token, 0, Array.IndexOf(token, (byte)0));
    }

    public Recorder Record(Schema schema, Match match) {
      match.Size = Native.SizeOf<Match>();
      Native.Check(Native.reel_record(this, schema, ref match, out Recorder recorder));
      return recorder;
    }

    public Player PlayKillCam(Schema schema, string match, string victim, long tick = NoTick) {
      var options = new Native.PlayOptions(schema);
      Native.Check(
          Native.reel_play_kill_cam(this, Native.CString(match), Native.CString(victim), tick, ref options, out Player player));
      GC.KeepAlive(schema);
      return player;
    }

    public Player Play(Schema schema, string match, long from = NoTick, long to = NoTick) {
      var options = new Native.PlayOptions(schema);
      Native.Check(Native.reel_play_range(this, Native.CString(match), from, to, ref options, out Player player));
      GC.KeepAlive(schema);
      return player;
    }

    protected override bool ReleaseHandle() {
      Native.reel_source_free(handle);
      return true;
    }
  }

  public sealed class Recorder : Handle {
    public void Set(ulong entity, Field field, long value) => Native.reel_set_int(this, entity, field.Id, value);
    public void Set(ulong entity, Field field, double value) => Native.reel_set_real(this, entity, field.Id, value);
    public void Set(ulong entity, Field field, string text) {
      byte[] bytes = Encoding.UTF8.GetBytes(text);
      Native.reel_set_bytes(this, entity, field.Id, bytes, (UIntPtr)bytes.Length);
    }
    public void Remove(ulong entity) => Native.reel_remove(this, entity);
    public void Emit(string type, string actor = null, string target = null) {
      Native.reel_emit(this, Native.CString(type), Native.CString(actor), Native.CString(target));
    }
    public void Commit(long tick) => Native.Check(Native.reel_commit(this, tick));
    public void End() => Native.Check(Native.reel_end(this));
    public void Flush(double patienceSeconds = 30) => Native.Check(Native.reel_flush(this, patienceSeconds));

    protected override bool ReleaseHandle() {
      Native.reel_recorder_free(handle);
      return true;
    }
  }

  public sealed class Player : Handle {
    public const int Death = -1;

    public View Advance(double seconds) {
      var view = new View { Size = Native.SizeOf<View>() };
      Native.Check(Native.reel_advance(this, seconds, ref view));
      return view;
    }

    public void SetPaused(bool paused) => Native.reel_set_paused(this, paused);
    public void SetSpeed(double speed) => Native.reel_set_speed(this, speed);
    public void Seek(double tick) => Native.reel_seek(this, tick);

    public double? GetReal(double tick, ulong entity, Field field) {
      return Native.reel_get_real(this, tick, entity, field.Id, out double value) ? value : (double?)null;
    }
    public long? GetInt(double tick, ulong entity, Field field) {
      return Native.reel_get_int(this, tick, entity, field.Id, out long value) ? value : (long?)null;
    }
    public string GetText(double tick, ulong entity, Field field) {
      return Native.reel_get_bytes(this, tick, entity, field.Id, out IntPtr text, IntPtr.Zero) ? Native.Text(text) : null;
    }
    public int GetEntities(double tick, ulong[] entities) {
      return (int)Native.reel_get_entities(this, tick, entities, (UIntPtr)entities.Length);
    }
    public double ViewLag(double tick, ulong entity) => Native.reel_view_lag(this, tick, entity);

    public Event GetEvent(int index) {
      var raw = new Native.RawEvent { Size = Native.SizeOf<Native.RawEvent>() };
      Native.Check(Native.reel_get_event(this, index, ref raw));
      return new Event { Tick = raw.Tick, Type = Native.Text(raw.Type), Actor = Native.Text(raw.Actor),
                         Target = Native.Text(raw.Target) };
    }

    protected override bool ReleaseHandle() {
      Native.reel_player_free(handle);
      return true;
    }
  }

  static class Native {
    // LPUTF8Str, which older profiles do not name.
    public const UnmanagedType Utf8 = (UnmanagedType)48;
    const string Library = "reel";

#pragma warning disable 649  // The library fills these.
    public struct ConnectOptions {
      public UIntPtr Size;
      [MarshalAs(Utf8)]
      public string Token;
      public IntPtr TlsRoots;
      public long Tls;
    }

    public struct RawEvent {
      public UIntPtr Size;
      public long Tick;
      public IntPtr Type, Actor, Target;
    }
#pragma warning restore 649

    public struct PlayOptions {
      public PlayOptions(Schema schema) {
        Size = SizeOf<PlayOptions>();
        Schema = schema.DangerousGetHandle();
      }

      public UIntPtr Size;
      public IntPtr Schema;
    }

    public static UIntPtr SizeOf<T>() => (UIntPtr)Marshal.SizeOf(typeof(T));
    public static byte[] CString(string text) => Encoding.UTF8.GetBytes(text + "\0");

    public static string Text(IntPtr text) {
      int length = 0;
      while (Marshal.ReadByte(text, length) != 0) ++length;
      var bytes = new byte[length];
      Marshal.Copy(text, bytes, 0, length);
      return Encoding.UTF8.GetString(bytes);
    }

    public static void Check(int status) {
      if (status != 0) {
        throw new ReelException(status, Text(reel_last_error()));
      }
    }

    [DllImport(Library)]
    static extern IntPtr reel_last_error();
    [DllImport(Library)]
    public static extern int reel_schema_new(out Schema schema);
    [DllImport(Library)]
    public static extern int reel_schema_add(Schema schema, byte[] component, byte[] name, byte[] type, ref FieldOptions options,
                                             out uint field);
    [DllImport(Library)]
    public static extern void reel_schema_free(IntPtr schema);
    [DllImport(Library)]
    public static extern int reel_connect(byte[] addresses, ref ConnectOptions options, out Source source);
    [DllImport(Library)]
    public static extern int reel_open_bytes(byte[] bytes, UIntPtr size, out Source source);
    [DllImport(Library)]
    public static extern void reel_source_set_token(Source source, byte[] token);
    [DllImport(Library)]
    public static extern int reel_player_token(Source source, byte[] match, byte[] player, double seconds, [Out] byte[] token);
    [DllImport(Library)]
    public static extern void reel_source_free(IntPtr source);
    [DllImport(Library)]
    public static extern int reel_record(Source service, Schema schema, ref Match match, out Recorder recorder);
    [DllImport(Library)]
    public static extern void reel_set_int(Recorder recorder, ulong entity, uint field, long value);
    [DllImport(Library)]
    public static extern void reel_set_real(Recorder recorder, ulong entity, uint field, double value);
    [DllImport(Library)]
    public static extern void reel_set_bytes(Recorder recorder, ulong entity, uint field, byte[] bytes, UIntPtr size);
    [DllImport(Library)]
    public static extern void reel_remove(Recorder recorder, ulong entity);
    [DllImport(Library)]
    public static extern void reel_emit(Recorder recorder, byte[] type, byte[] actor, byte[] target);
    [DllImport(Library)]
    public static extern int reel_commit(Recorder recorder, long tick);
    [DllImport(Library)]
    public static extern int reel_end(Recorder recorder);
    [DllImport(Library)]
    public static extern int reel_flush(Recorder recorder, double seconds);
    [DllImport(Library)]
    public static extern void reel_recorder_free(IntPtr recorder);
    [DllImport(Library)]
    public static extern int reel_play_kill_cam(Source source, byte[] match, byte[] victim, long tick, ref PlayOptions options,
                                                out Player player);
    [DllImport(Library)]
    public static extern int reel_play_range(Source source, byte[] match, long from, long to, ref PlayOptions options,
                                             out Player player);
    [DllImport(Library)]
    public static extern int reel_advance(Player player, double seconds, ref View view);
    [DllImport(Library)]
    public static extern void reel_set_paused(Player player, bool paused);
    [DllImport(Library)]
    public static extern void reel_set_speed(Player player, double speed);
    [DllImport(Library)]
    public static extern void reel_seek(Player player, double tick);
    [DllImport(Library)]
    public static extern bool reel_get_real(Player player, double tick, ulong entity, uint field, out double value);
    [DllImport(Library)]
    public static extern bool reel_get_int(Player player, double tick, ulong entity, uint field, out long value);
    [DllImport(Library)]
    public static extern bool reel_get_bytes(Player player, double tick, ulong entity, uint field, out IntPtr bytes, IntPtr size);
    [DllImport(Library)]
    public static extern UIntPtr reel_get_entities(Player player, double tick, [Out] ulong[] entities, UIntPtr capacity);
    [DllImport(Library)]
    public static extern double reel_view_lag(Player player, double tick, ulong entity);
    [DllImport(Library)]
    public static extern int reel_get_event(Player player, int index, ref RawEvent raw);
    [DllImport(Library)]
    public static extern void reel_player_free(IntPtr player);
  }

}
