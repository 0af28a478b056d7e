import type { Component, Field, Integer, MatchEvent } from "./match.js";

export type EntityId = Integer;

export type Scalar = boolean | Integer | string | Uint8Array;

/** As it was recorded, before its field's `scale`. */
export type Value = Scalar | readonly Scalar[];

export interface ComponentState {
  readonly component: Component;
  /** One for each of `component.fields`. */
  readonly values: readonly Value[];
}

export class Entity {
  constructor(
    readonly id: EntityId,
    /** In the order of the schema. */
    readonly components: readonly ComponentState[],
  ) {}

  /** Gives undefined if the entity lacks the field's component. */
  get(field: Field): Value | undefined {
    for (const state of this.components) {
      if (state.component === field.component) return state.values[field.index];
    }
    return undefined;
  }
}

/** The world at one tick. Frames never change, and share all that they have in common. */
export interface Frame {
  readonly tick: number;
  readonly entities: ReadonlyMap<EntityId, Entity>;
  /** The entities that begin on this tick. Each ends any that had its id. */
  readonly born: ReadonlySet<EntityId>;
  readonly events: readonly MatchEvent[];
}
