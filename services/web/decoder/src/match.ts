// What is known of a match without decoding it.

/** A number if it is a safe integer, and a bigint only if it is not, so `===` compares any two. */
export type Integer = number | bigint;

export type FieldType = "bool" | "int" | "float" | "double" | "string" | "bytes" | "entity";

export interface FieldName {
  readonly component: string;
  readonly name: string;
}

export interface Field {
  readonly name: string;
  readonly type: FieldType;
  readonly list: boolean;
  /** How to sample it between ticks, with the default for its role filled in. */
  readonly blend: "step" | "linear" | "rotation";
  /** Multiplies a value into metres or degrees. */
  readonly scale: number;
  /** The period of a cyclic int. */
  readonly wrap?: number;
  /** Values were rounded to multiples of this when they were recorded. */
  readonly step?: number;
  /** Such as "position.x", or empty. */
  readonly role: string;
  /** Whether it is blanked when its entity's player is erased. */
  readonly personal: boolean;
  /** What it was called in earlier builds of the game. */
  readonly formerly: readonly FieldName[];
  readonly component: Component;
  /** Its index in `component.fields`. */
  readonly index: number;
}

export interface Component {
  readonly name: string;
  readonly fields: readonly Field[];
  /** Its index in its schema's `components`. */
  readonly index: number;
}

export interface Schema {
  readonly components: readonly Component[];
}

export type Direction = "x" | "y" | "z" | "-x" | "-y" | "-z";

/** How to read the positions and angles of a game, which are in its own coordinates. */
export interface Axes {
  readonly up: Direction;
  /** If so, a positive yaw turns clockwise as seen from above, and otherwise counter-clockwise. */
  readonly leftHanded: boolean;
  /** Where a yaw of 0 faces. */
  readonly forward: Direction;
  /** Whether a positive pitch looks up. */
  readonly pitchUp: boolean;
}

/** Its components are those that the match began with. A frame's `schema` may have more. */
export interface Header extends Schema {
  readonly id: string;
  readonly game: string;
  readonly map: string;
  readonly mapVersion: string;
  readonly build: string;
  /** Since the Unix epoch, or 0 if it is not known. */
  readonly startMs: number;
  readonly tickRate: number;
  readonly tags: ReadonlyMap<string, string>;
  readonly axes: Axes;
}

/** Both ends are included. */
export interface TickRange {
  readonly from: number;
  readonly to: number;
}

export type Datum = null | boolean | Integer | string;

export interface MatchEvent {
  readonly tick: number;
  readonly type: string;
  /** A player's id, or empty. */
  readonly actor: string;
  /** A player's id, or empty. */
  readonly target: string;
  readonly weight?: number;
  readonly data: ReadonlyMap<string, Datum>;
}

/** A player's name and team, from a tick onwards. */
export interface RosterEntry {
  readonly player: string;
  readonly name: string;
  readonly team: string;
  readonly since: number;
  /** The game has stopped saying that they are in the match. The name and team are their last. */
  readonly away: boolean;
}

export interface Track {
  readonly id: number;
  readonly name: string;
  readonly kind: "state" | "bytes" | "other";
  readonly audience: string;
}

export const MAIN_TRACK: Track = { id: 0, name: "main", kind: "state", audience: "all" };
