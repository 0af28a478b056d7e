using System;
using Reel.Interop;

namespace Reel {

  public unsafe struct Event {
    public long Tick;
    public string Type;
    /// <summary>A player's id, or empty.</summary>
    public string Actor;
    /// <summary>A player's id, or empty.</summary>
    public string Target;
    public double? Weight;
    /// <summary>How many values its data has, for Player.GetEventDatum.</summary>
    public int DataCount;

    internal Event(reel_event* native) {
      Tick = native->tick;
      Type = StringPool.Get(native->type);
      Actor = StringPool.Get(native->actor);
      Target = StringPool.Get(native->target);
      Weight = native->has_weight != 0 ? native->weight : (double?)null;
      DataCount = NativeList.Count(native->data);
    }

    internal reel_event ToNative(Scratch scratch) {
      return new reel_event {
        size = (UIntPtr)sizeof(reel_event),
        tick = Tick,
        type = scratch.Text(Type),
        actor = scratch.Text(Actor),
        target = scratch.Text(Target),
        weight = Weight ?? 0,
        has_weight = Weight.HasValue ? 1 : 0,
      };
    }
  }

  public enum DatumType { Null, Bool, Int, Real, Text }

  /// <summary>One value of an event's data.</summary>
  public unsafe struct EventDatum {
    public readonly string Key;
    public readonly DatumType Type;
    /// <summary>Of a bool or an int.</summary>
    public readonly long Integer;
    /// <summary>Of a bool, an int or a real.</summary>
    public readonly double Number;
    /// <summary>Null, unless it is text.</summary>
    public readonly string Text;

    internal EventDatum(reel_datum* datum) {
      Key = StringPool.Get(datum->key);
      Type = (DatumType)datum->type;
      Integer = datum->integer;
      Number = datum->number;
      Text = StringPool.Get(datum->text);
    }
  }

  /// <summary>Describes one of the game's own packets, from a bytes track.</summary>
  public struct RecordedPacket {
    public long Tick;
    public uint Track;
    public bool IsCheckpoint;
    public int Length;
  }

}
