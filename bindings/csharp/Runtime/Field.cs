using System;
using Reel.Interop;

namespace Reel {

  /// <summary>Identifies a field within its schema.</summary>
  public struct Field : IEquatable<Field> {
    internal uint Id;

    public bool Equals(Field other) => Id == other.Id;
    public override bool Equals(object other) => other is Field && Equals((Field)other);
    public override int GetHashCode() => (int)Id;
    public static bool operator ==(Field a, Field b) => a.Equals(b);
    public static bool operator !=(Field a, Field b) => !a.Equals(b);
  }

  /// <summary>Identifies a component, which is a named group of fields, within its schema.</summary>
  public struct ComponentId : IEquatable<ComponentId> {
    internal uint Id;

    public bool Equals(ComponentId other) => Id == other.Id;
    public override bool Equals(object other) => other is ComponentId && Equals((ComponentId)other);
    public override int GetHashCode() => (int)Id;
    public static bool operator ==(ComponentId a, ComponentId b) => a.Equals(b);
    public static bool operator !=(ComponentId a, ComponentId b) => !a.Equals(b);
  }

  /// <summary>What a field was called in an earlier build. A null component is the field's own.</summary>
  public struct FormerName {
    public string Component;
    public string Name;
  }

  /// <summary>docs/traces.md explains each option. Zero and null mean the default.</summary>
  public unsafe struct FieldOptions {
    /// <summary>Such as "position.x" or "player".</summary>
    public string Role;
    /// <summary>"step", "linear" or "rotation".</summary>
    public string Blend;
    public double Scale;
    public double Step;
    public long Wrap;
    /// <summary>1 for a list.</summary>
    public long IsList;
    public FormerName[] Formerly;
    /// <summary>It is about the entity's player, and "reel erase" blanks it.</summary>
    public bool Personal;

    internal reel_field_options ToNative(Scratch scratch) {
      int count = Formerly?.Length ?? 0;
      var formerly = (reel_former_name*)scratch.Allocate(count, sizeof(reel_former_name));
      for (int i = 0; i < count; ++i) {
        formerly[i].component = scratch.Text(Formerly[i].Component);
        formerly[i].name = scratch.Text(Formerly[i].Name);
      }
      return new reel_field_options {
        size = (UIntPtr)sizeof(reel_field_options),
        role = scratch.Text(Role),
        blend = scratch.Text(Blend),
        scale = Scale,
        step = Step,
        wrap = Wrap,
        is_list = IsList,
        formerly = formerly,
        formerly_count = (UIntPtr)count,
        is_personal = Personal ? 1 : 0,
      };
    }

    internal static FieldOptions FromNative(reel_field_options* options) {
      var formerly = new FormerName[(int)options->formerly_count];
      for (int i = 0; i < formerly.Length; ++i) {
        formerly[i].Component = Utf8.Decode(options->formerly[i].component);
        formerly[i].Name = Utf8.Decode(options->formerly[i].name);
      }
      return new FieldOptions {
        Role = Utf8.Decode(options->role),
        Blend = Utf8.Decode(options->blend),
        Scale = options->scale,
        Step = options->step,
        Wrap = options->wrap,
        IsList = options->is_list,
        Formerly = formerly,
        Personal = options->is_personal != 0,
      };
    }
  }

}
