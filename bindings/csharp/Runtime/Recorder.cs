using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Reel.Interop;

namespace Reel {

  /// <summary>
  /// Records one match, from Source.Record or Recorder.ToFile. On each tick, set what may have changed, emit the events, and
  /// commit. None of that blocks or allocates. Dispose blocks for up to five seconds, and spools what the service has not taken.
  /// </summary>
  public sealed unsafe class Recorder : Handle {
    public const uint MainTrack = 0;

    void* killCamContext;

    /// <summary>Records to a .reel file, with no service.</summary>
    public static Recorder ToFile(string path, Schema schema, Match match) => Open(null, path, schema, match);

    // Records to the service if there is one, and otherwise to the file.
    internal static Recorder Open(Source service, string path, Schema schema, Match match) {
      void* context = CallbackContext.New(match.KillCamCallback);
      try {
        using (Scratch scratch = Scratch.Rent()) {
          reel_match native = match.ToNative(scratch, context);
          Recorder recorder;
          if (service != null) {
            ReelLibrary.Check(Native.reel_record(service, schema, &native, out recorder));
          } else {
            ReelLibrary.Check(Native.reel_record_file(scratch.Text(path), schema, &native, out recorder));
          }
          recorder.killCamContext = context;
          return Shutdown.Track(recorder);
        }
      } catch {
        CallbackContext.Free(context);
        throw;
      }
    }

    // These add to the current tick. A change that is not valid is left out, and the commit reports it.

    /// <summary>Creates the entity and the component if need be. A value that has not changed costs nothing.</summary>
    public void Set(ulong entity, Field field, long value) => Native.reel_set_int(this, entity, field.Id, value);
    public void Set(ulong entity, Field field, bool value) => Set(entity, field, value? 1: 0);
    public void Set(ulong entity, Field field, double value) => Native.reel_set_real(this, entity, field.Id, value);
    public void Set(ulong entity, Field field, string text) => Set(entity, field, text.AsSpan());
    public void SetEntity(ulong entity, Field field, ulong other) => Set(entity, field, unchecked((long)other));

    public void Set(ulong entity, Field field, ReadOnlySpan<char> text) {
      using (Scratch scratch = Scratch.Rent()) {
        reel_text utf8 = scratch.Encode(text);
        Native.reel_set_bytes(this, entity, field.Id, utf8.bytes, utf8.byte_count);
      }
    }

    public void Set(ulong entity, Field field, ReadOnlySpan<byte> bytes) {
      fixed(byte* first = &MemoryMarshal.GetReference(bytes)) {
        Native.reel_set_bytes(this, entity, field.Id, first, (UIntPtr)bytes.Length);
      }
    }

    public void Set(ulong entity, Field field, ReadOnlySpan<long> list) {
      fixed(long* first = &MemoryMarshal.GetReference(list)) {
        Native.reel_set_ints(this, entity, field.Id, first, (UIntPtr)list.Length);
      }
    }

    public void Set(ulong entity, Field field, ReadOnlySpan<double> list) {
      fixed(double* first = &MemoryMarshal.GetReference(list)) {
        Native.reel_set_reals(this, entity, field.Id, first, (UIntPtr)list.Length);
      }
    }

    public void Set(ulong entity, Field field, ReadOnlySpan<float> list) {
      using (Scratch scratch = Scratch.Rent()) {
        var doubles = (double*)scratch.Allocate(list.Length, sizeof(double));
        for (int i = 0; i < list.Length; ++i) {
          doubles[i] = list[i];
        }
        Native.reel_set_reals(this, entity, field.Id, doubles, (UIntPtr)list.Length);
      }
    }

    public void Set(ulong entity, Field field, IReadOnlyList<string> list) {
      using (Scratch scratch = Scratch.Rent()) {
        Native.reel_set_texts(this, entity, field.Id, scratch.Texts(list), Scratch.CountOf(list));
      }
    }

    public void Set(ulong entity, Field field, IReadOnlyList<byte[]> list) {
      using (Scratch scratch = Scratch.Rent()) {
        Native.reel_set_texts(this, entity, field.Id, scratch.Texts(list), Scratch.CountOf(list));
      }
    }

    public void AddComponent(ulong entity, ComponentId component) => Native.reel_add_component(this, entity, component.Id);
    public void DropComponent(ulong entity, ComponentId component) => Native.reel_drop_component(this, entity, component.Id);
    /// <summary>Starts an entity with no components, and ends any that had its id.</summary>
    public void Spawn(ulong entity) => Native.reel_spawn(this, entity);
    public void Remove(ulong entity) => Native.reel_remove(this, entity);

    /// <summary>In a "kill", the target died.</summary>
    public void Emit(string type, string actor = null, string target = null) {
      using (Scratch scratch = Scratch.Rent()) {
        Native.reel_emit(this, scratch.Text(type), scratch.Text(actor), scratch.Text(target));
      }
    }

    /// <summary>Adds to the data of the event that was last emitted.</summary>
    public void With(string key, string text) => With(key, text.AsSpan());

    public void With(string key, ReadOnlySpan<char> text) {
      using (Scratch scratch = Scratch.Rent()) {
        Native.reel_with_text(this, scratch.Text(key), scratch.Encode(text).bytes);
      }
    }

    public void With(string key, double number) {
      using (Scratch scratch = Scratch.Rent()) {
        Native.reel_with_number(this, scratch.Text(key), number);
      }
    }

    public void With(string key, long value) {
      using (Scratch scratch = Scratch.Rent()) {
        Native.reel_with_int(this, scratch.Text(key), value);
      }
    }

    public void With(string key, bool value) {
      using (Scratch scratch = Scratch.Rent()) {
        Native.reel_with_bool(this, scratch.Text(key), value ? 1 : 0);
      }
    }

    /// <summary>Says what the event that was last emitted adds to the score of a highlight.</summary>
    public void WithWeight(double weight) => Native.reel_with_weight(this, weight);

    /// <summary>For a bytes track. A checkpoint is a packet that the game can start from.</summary>
    public void AddPacket(ReadOnlySpan<byte> bytes, bool isCheckpoint = false) {
      fixed(byte* first = &MemoryMarshal.GetReference(bytes)) {
        Native.reel_add_packet(this, first, (UIntPtr)bytes.Length, isCheckpoint ? 1 : 0);
      }
    }

    /// <summary>Chooses the track that changes go to, until the next commit.</summary>
    public void UseTrack(uint track) => Native.reel_use_track(this, track);

    /// <summary>Records the changes since the last commit as this tick. Ticks must rise, and may skip.</summary>
    public void Commit(long tick) => ReelLibrary.Check(Native.reel_commit(this, tick));
    /// <summary>The same as Commit, but it never throws. ReelLibrary.LastError says why it gave false.</summary>
    public bool TryCommit(long tick) => Native.reel_commit(this, tick) == ReelStatus.Ok;
    /// <summary>Says that the ticks between the last commit and the next were lost, and not merely skipped.</summary>
    public void MarkGap() => Native.reel_mark_gap(this);

    /// <summary>Extends the match's schema, on any tick. Adding the same field again gives the same id.</summary>
    public Field DeclareField(string component, string name, string type, FieldOptions options = default(FieldOptions)) {
      using (Scratch scratch = Scratch.Rent()) {
        reel_field_options native = options.ToNative(scratch);
        var field = new Field();
        ReelLibrary.Check(
            Native.reel_declare_field(this, scratch.Text(component), scratch.Text(name), scratch.Text(type), &native, &field.Id));
        return field;
      }
    }

    public ComponentId DeclareComponent(string name) {
      using (Scratch scratch = Scratch.Rent()) {
        var component = new ComponentId();
        ReelLibrary.Check(Native.reel_declare_component(this, scratch.Text(name), &component.Id));
        return component;
      }
    }

    /// <summary>The audience is "all", "server", "team:NAME" or "player:ID".</summary>
    public uint AddTrack(string name, string audience, bool isBytes = false) {
      using (Scratch scratch = Scratch.Rent()) {
        uint track;
        ReelLibrary.Check(Native.reel_add_track(this, scratch.Text(name), scratch.Text(audience), isBytes ? 1 : 0, &track));
        return track;
      }
    }

    public void SetTag(string key, string value) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_set_tag(this, scratch.Text(key), scratch.Text(value)));
      }
    }

    /// <summary>Lets an audience play these ticks by name, with Source.PlayClip.</summary>
    public void Share(string name, long from, long to, string audience, string subject = null, string title = null) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_share(this, scratch.Text(name), from, to, scratch.Text(audience), scratch.Text(subject),
                                            scratch.Text(title)));
      }
    }

    /// <summary>The same, for a clip that has several viewers or a filter. A filter needs Match.HistorySeconds.</summary>
    public void Share(SharedClip clip, EntityFilter keeps = null) {
      if (clip == null) {
        throw new ArgumentNullException(nameof(clip));
      }
      void* context = CallbackContext.New(keeps);
      try {
        using (Scratch scratch = Scratch.Rent()) {
          reel_clip native = clip.ToNative(scratch);
          if (keeps != null) {
            native.keeps = Callbacks.Keeps;
            native.keeps_context = context;
            native.release = Callbacks.Release;
          }
          ReelLibrary.Check(Native.reel_share_clip(this, &native));
        }
      } catch {
        CallbackContext.Free(context);
        throw;
      }
    }

    /// <summary>Completes the match. It is stored once PendingBytes is 0, which Flush blocks for.</summary>
    public void End() => ReelLibrary.Check(Native.reel_end(this));
    public void Flush(double patienceSeconds = 30) => ReelLibrary.Check(Native.reel_flush(this, patienceSeconds));
    /// <summary>For importers, which outrun any game: blocks until there is no danger of dropping ticks.</summary>
    public void WaitForRoom(double timeoutSeconds = 30) => ReelLibrary.Check(Native.reel_wait_for_room(this, timeoutSeconds));

    /// <summary>Writes what is pending to a file, for Source.ImportSpool. It blocks.</summary>
    public void SavePending(string path) {
      using (Scratch scratch = Scratch.Rent()) {
        ReelLibrary.Check(Native.reel_save_pending(this, scratch.Text(path)));
      }
    }

    public ulong PendingBytes => Native.reel_pending_bytes(this);
    /// <summary>How many windows, of about ten seconds each, were lost because memory and the spool were full.</summary>
    public ulong DroppedWindows => Native.reel_dropped_windows(this);
    /// <summary>Why recording has stopped for good, or null. An outage of the service does not stop it.</summary>
    public string Failure => MessageOf(Native.reel_recorder_status(this));
    /// <summary>The latest problem that did not stop the recording, or null.</summary>
    public string Warning => MessageOf(Native.reel_warning(this));

    static string MessageOf(int status) => status != ReelStatus.Ok ? StringPool.Get(Native.reel_last_error()) : null;

    protected override bool ReleaseHandle() {
      Native.reel_recorder_free(handle);
      CallbackContext.Free(killCamContext);
      return true;
    }
  }

}
