using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using AOT;

namespace Reel.Interop {

  // Every function that the library calls. IL2CPP compiles ahead of time, and so allows only static methods that are marked
  // MonoPInvokeCallback. None lets the game's exceptions out, which would unwind through native frames.
  static unsafe class Callbacks {
    // A function pointer lasts only as long as its delegate.
    static readonly List<Delegate> delegates = new List<Delegate>();

    public static readonly IntPtr Log = PointerTo<reel_log_handler>(OnLog);
    public static readonly IntPtr CouldSee = PointerTo<reel_sight_test>(OnCouldSee);
    public static readonly IntPtr KillCamShows = PointerTo<reel_kill_cam_filter>(OnKillCamShows);
    public static readonly IntPtr Keeps = PointerTo<reel_entity_filter>(OnKeeps);
    public static readonly IntPtr Release = PointerTo<reel_release>(OnRelease);
    static readonly IntPtr HttpPost = PointerTo<reel_http_post>(OnHttpPost);
    static readonly IntPtr HttpRead = PointerTo<reel_http_read>(OnHttpRead);
    static readonly IntPtr HttpClose = PointerTo<reel_http_close>(OnHttpClose);

    // It runs when a game first uses a callback.
    static Callbacks() {
      Shutdown.Subscribe();
    }

    public static reel_http_client HttpClient(void* context) {
      return new reel_http_client {
        size = (UIntPtr)sizeof(reel_http_client),
        post = HttpPost,
        read = HttpRead,
        close = HttpClose,
        context = context,
        release = Release,
      };
    }

    static IntPtr PointerTo<T>(T callback) {
      delegates.Add((Delegate)(object)callback);
      return Marshal.GetFunctionPointerForDelegate(callback);
    }

    [MonoPInvokeCallback(typeof(reel_log_handler))]
    static void OnLog(void* context, byte* line) => ReelLibrary.Log(Utf8.Decode(line));

    [MonoPInvokeCallback(typeof(reel_sight_test))]
    static int OnCouldSee(void* context, IntPtr frame, ulong viewer, ulong entity) {
      try {
        return CallbackContext.TargetOf<SightTest>(context)(new RecordedFrame(frame), viewer, entity) ? 1 : 0;
      } catch (Exception failure) {
        CallbackContext.Report(context, "sight test", failure);
        return 0;  // Hiding the entity leaks nothing.
      }
    }

    [MonoPInvokeCallback(typeof(reel_kill_cam_filter))]
    static int OnKillCamShows(void* context, IntPtr frame, byte* killer, byte* victim, ulong entity) {
      try {
        KillCamFilter shows = CallbackContext.TargetOf<KillCamFilter>(context);
        return shows(new RecordedFrame(frame), Utf8.Decode(killer), Utf8.Decode(victim), entity) ? 1 : 0;
      } catch (Exception failure) {
        CallbackContext.Report(context, "kill cam filter", failure);
        return 0;
      }
    }

    [MonoPInvokeCallback(typeof(reel_entity_filter))]
    static int OnKeeps(void* context, IntPtr frame, ulong entity) {
      try {
        return CallbackContext.TargetOf<EntityFilter>(context)(new RecordedFrame(frame), entity) ? 1 : 0;
      } catch (Exception failure) {
        CallbackContext.Report(context, "clip filter", failure);
        return 0;
      }
    }

    [MonoPInvokeCallback(typeof(reel_release))]
    static void OnRelease(void* context) => CallbackContext.Free(context);

    [MonoPInvokeCallback(typeof(reel_http_post))]
    static void* OnHttpPost(void* context, reel_http_request* request) {
      try {
        return CallbackContext.New(CallbackContext.TargetOf<IHttpClient>(context).Post(new HttpPost(request)));
      } catch (Exception failure) {
        CallbackContext.Report(context, "HTTP client", failure);
        return null;
      }
    }

    [MonoPInvokeCallback(typeof(reel_http_read))]
    static int OnHttpRead(void* transfer, double waitSeconds, reel_http_response* response) {
      var buffer = new Span<byte>(response->buffer, (int)response->capacity);
      try {
        HttpProgress progress = CallbackContext.TargetOf<IHttpTransfer>(transfer).Read(waitSeconds, buffer);
        response->byte_count = (UIntPtr)checked((uint)progress.ByteCount);
        response->status = progress.Status;
        response->is_done = progress.IsDone ? 1 : 0;
        return ReelStatus.Ok;
      } catch (Exception failure) {
        using (Scratch scratch = Scratch.Rent()) {
          int length = Utf8.Copy(scratch.Encode(CallbackContext.Describe(failure).AsSpan()), buffer);
          response->byte_count = (UIntPtr)Math.Min(length, buffer.Length);
        }
        return ReelStatus.Unavailable;
      }
    }

    [MonoPInvokeCallback(typeof(reel_http_close))]
    static void OnHttpClose(void* transfer) {
      try {
        CallbackContext.TargetOf<IHttpTransfer>(transfer).Dispose();
      } catch (Exception failure) {
        CallbackContext.Report(transfer, "HTTP transfer", failure);
      }
      CallbackContext.Free(transfer);
    }
  }

}
