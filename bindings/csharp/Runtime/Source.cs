using System;
using Reel.Interop;

namespace Reel {

  /// <summary>Where matches are kept: a service, or a .reel file. A method blocks only if it says so.</summary>
  public sealed unsafe partial class Source : Handle {
    public const long NoTick = -1;
    const int TokenSize = 4097;

    /// <summary>
    /// An address is an http:// or https:// URL, or HOST:PORT for gRPC. There may be several, with commas between. It connects
    /// when it is first used.
    /// </summary>
    public static Source Connect(string addresses, string token = null, bool tls = false) {
      return Connect(addresses, new ConnectOptions { Token = token, Tls = tls });
    }

    public static Source Connect(string addresses, ConnectOptions options) {
      void* context = CallbackContext.New(options.HttpClient);
      try {
        using (Scratch scratch = Scratch.Rent()) {
          reel_http_client http = context != null ? Callbacks.HttpClient(context) : new reel_http_client();
          var native = new reel_connect_options {
            size = (UIntPtr)sizeof(reel_connect_options),      token = scratch.Text(options.Token),
            tls_roots = scratch.Text(options.TlsRoots),        tls = options.Tls ? 1 : 0,
            call_timeout_seconds = options.CallTimeoutSeconds, outage_timeout_seconds = options.OutageTimeoutSeconds,
            http_client = context != null ? &http : null,
          };
          ReelLibrary.Check(Native.reel_connect(scratch.Text(addresses), &native, out Source source));
          return Shutdown.Track(source);
        }
      } catch {
        CallbackContext.Free(context);
        throw;
      }
    }

    /// <summary>Opens a copy of the bytes of a .reel file.</summary>
    public static Source Open(byte[] file) {
      fixed(byte* first = file) {
        ReelLibrary.Check(Native.reel_open_bytes(first, (UIntPtr)(file?.Length ?? 0), out Source source));
        return source;
      }
    }

    /// <summary>Opens a .reel file. It blocks.</summary>
    public static Source OpenFile(string path) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_open_file(scratch.Text(path), out Source source));
        return source;
      }
    }

    /// <summary>Sets the token to use once the service refuses the current one.</summary>
    public void SetToken(string token) {
      using (Scratch scratch = Scratch.Rent()) {
        Native.reel_source_set_token(this, scratch.Text(token));
      }
    }

    /// <summary>Asks for a token that a game server can hand to a player. It blocks.</summary>
    public string PlayerToken(string match, string player, double lifetimeSeconds = 3600) {
      using (Scratch scratch = Scratch.Rent()) {
        var token = (byte*)scratch.Allocate(TokenSize, sizeof(byte));
        ReelLibrary.Check(Native.reel_player_token(this, scratch.Text(match), scratch.Text(player), lifetimeSeconds, token));
        return Utf8.Decode(token);
      }
    }

    /// <summary>Stores a map's geometry, as binary glTF, unless the service has it already. It blocks.</summary>
    public void AddLevel(string map, string mapVersion, byte[] glb) {
      using (Scratch scratch = Scratch.Rent()) {
        fixed(byte* bytes = glb) {
          ReelLibrary.Check(Native.reel_add_level(this, scratch.Text(map), scratch.Text(mapVersion), bytes, (UIntPtr)glb.Length));
        }
      }
    }

    public Recorder Record(Schema schema, Match match) => Recorder.Open(this, null, schema, match);

    /// <summary>Sends a spool, or a file from Recorder.SavePending, and says what could not be sent. It blocks.</summary>
    public string[] ImportSpool(string path) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_import_spool(this, scratch.Text(path), out IntPtr damage));
        return NativeList.Take(damage, NativeList.Texts);
      }
    }

    // Each of these takes the game's current schema, to which the recording's fields are matched by name. If it is null, the
    // recording's own is used: see Player.FindField and ReplayInfo.Components.

    /// <summary>Plays the victim's death on that tick, and waits for it if the match is live. With no tick, the latest.</summary>
    public Player PlayKillCam(Schema schema, string match, string victim, long tick = NoTick,
                              PlayOptions options = default(PlayOptions)) {
      using (Scratch scratch = Scratch.Rent()) {
        reel_play_options native = ToNative(options, schema, scratch);
        ReelLibrary.Check(
            Native.reel_play_kill_cam(this, scratch.Text(match), scratch.Text(victim), tick, &native, out Player player));
        return Shutdown.Track(player);
      }
    }

    public Player Play(Schema schema, string match, long from = NoTick, long to = NoTick,
                       PlayOptions options = default(PlayOptions)) {
      using (Scratch scratch = Scratch.Rent()) {
        reel_play_options native = ToNative(options, schema, scratch);
        ReelLibrary.Check(Native.reel_play_range(this, scratch.Text(match), from, to, &native, out Player player));
        return Shutdown.Track(player);
      }
    }

    /// <summary>Plays a clip from Recorder.Share, and waits for it if the match is live.</summary>
    public Player PlayClip(Schema schema, string match, string name, PlayOptions options = default(PlayOptions)) {
      using (Scratch scratch = Scratch.Rent()) {
        reel_play_options native = ToNative(options, schema, scratch);
        ReelLibrary.Check(Native.reel_play_clip(this, scratch.Text(match), scratch.Text(name), &native, out Player player));
        return Shutdown.Track(player);
      }
    }

    /// <summary>Joins a live match at its newest tick. A match that is over plays from its start.</summary>
    public Player Spectate(Schema schema, string match, PlayOptions options = default(PlayOptions)) {
      using (Scratch scratch = Scratch.Rent()) {
        reel_play_options native = ToNative(options, schema, scratch);
        ReelLibrary.Check(Native.reel_spectate(this, scratch.Text(match), &native, out Player player));
        return Shutdown.Track(player);
      }
    }

    static reel_play_options ToNative(PlayOptions options, Schema schema, Scratch scratch) {
      return new reel_play_options {
        size = (UIntPtr)sizeof(reel_play_options), schema = scratch.Hold(schema),        timeout_seconds = options.TimeoutSeconds,
        seconds_before = options.SecondsBefore,    seconds_after = options.SecondsAfter, nearest = options.Nearest ? 1 : 0,
        prefer_cut = options.PreferCut ? 1 : 0,    follow = options.Follow ? 1 : 0,
      };
    }

    protected override bool ReleaseHandle() {
      Native.reel_source_free(handle);
      return true;
    }
  }

}
