import { hasAt } from "../bytes.js";
import type { Header } from "../match.js";
import { readGrownBaseline } from "./additions.js";
import { FieldNames } from "./field_names.js";
import { RangeDecoder } from "./range_decoder.js";
import { FrameReader, type WindowState } from "./frames.js";
import { Models, type Priors } from "./models.js";
import { defaultParams, type FieldParams, readParams } from "./params.js";
import { readPriors } from "./priors.js";
import { WindowSchema } from "./schema.js";
import { World } from "./world.js";

const MAX_CACHED = 6;

export interface Baseline {
  readonly schema: WindowSchema;
  readonly fieldParams: readonly FieldParams[];
  readonly priors: Priors;
  readonly world: World;
}

export interface PackedBaseline {
  readonly payload: Uint8Array;
  /** Whether the payload begins with additions to the schema, as it does in codec 3. */
  readonly hasAdditions: boolean;
}

/**
 * What a match's windows start from. A baseline can cost more to decode than a window, and a seek
 * makes a new decoder, so the last few are kept for as long as their header is.
 */
export class Baselines {
  static readonly #byHeader = new WeakMap<Header, Baselines>();

  readonly #default: Baseline;
  readonly #fieldNames = new FieldNames();
  /** The most recently used first. */
  #cached: { readonly packed: PackedBaseline; readonly baseline: Baseline }[] = [];

  private constructor(private readonly headerSchema: WindowSchema) {
    this.#default = defaultBaseline(headerSchema);
  }

  static of(header: Header): Baselines {
    const baselines = Baselines.#byHeader.get(header) ?? new Baselines(new WindowSchema(header));
    Baselines.#byHeader.set(header, baselines);
    return baselines;
  }

  /** The state before a window's keyframe, given its baseline if it has one. */
  startWindow(packed?: PackedBaseline): WindowState {
    return startFrom(packed ? this.#find(packed) : this.#default);
  }

  #find(packed: PackedBaseline): Baseline {
    let found = this.#cached.find((entry) => isSame(entry.packed, packed));
    found ??= { packed, baseline: this.#decode(packed) };
    const others = this.#cached.filter((entry) => entry !== found);
    this.#cached = [found, ...others].slice(0, MAX_CACHED);
    return found.baseline;
  }

  #decode({ payload, hasAdditions }: PackedBaseline): Baseline {
    if (!hasAdditions) return readBaseline(this.headerSchema, payload);
    const grown = readGrownBaseline(this.headerSchema, payload);
    const schema = new WindowSchema(this.#fieldNames.apply(grown.schema));
    return grown.rest.length === 0 ? defaultBaseline(schema) : readBaseline(schema, grown.rest);
  }
}

export function defaultBaseline(schema: WindowSchema): Baseline {
  const fieldParams = schema.fields.map(defaultParams);
  return { schema, fieldParams, priors: new Map(), world: new World() };
}

function readBaseline(schema: WindowSchema, payload: Uint8Array): Baseline {
  const coder = new RangeDecoder(payload);
  const fieldParams = readParams(coder, schema);
  const priors = readPriors(coder, schema);
  const state = startFrom({ schema, fieldParams, priors, world: new World() });
  new FrameReader(coder, state).read(0);
  const { world } = state;
  world.records.forEach((record, handle) => {
    if (record.life === "alive") world.retire(handle);
  });
  return { schema, fieldParams, priors, world };
}

export function startFrom({ schema, fieldParams, priors, world }: Baseline): WindowState {
  return { schema, fieldParams, models: new Models(schema, priors), world: world.copy() };
}

function isSame(a: PackedBaseline, b: PackedBaseline): boolean {
  return (
    a.hasAdditions === b.hasAdditions &&
    a.payload.length === b.payload.length &&
    hasAt(a.payload, 0, b.payload)
  );
}
