import { hasAt } from "../bytes.js";
import type { Header } from "../match.js";
import { RangeDecoder } from "./range_decoder.js";
import { FrameReader, type WindowState } from "./frames.js";
import { Models, type Priors } from "./models.js";
import { defaultParams, type FieldParams, readParams } from "./params.js";
import { readPriors } from "./priors.js";
import { Schema } from "./schema.js";
import { World } from "./world.js";

const MAX_CACHED = 6;

interface Baseline {
  readonly fieldParams: readonly FieldParams[];
  readonly priors: Priors;
  readonly world: World;
}

/**
 * What a match's windows start from. A baseline can cost more to decode than a window, and a seek
 * makes a new decoder, so the last few are kept for as long as their header is.
 */
export class Baselines {
  static readonly #byHeader = new WeakMap<Header, Baselines>();

  readonly #default: Baseline;
  /** The most recently used first. */
  #cached: { readonly payload: Uint8Array; readonly baseline: Baseline }[] = [];

  private constructor(private readonly schema: Schema) {
    this.#default = {
      fieldParams: schema.fields.map(defaultParams),
      priors: new Map(),
      world: new World(),
    };
  }

  static of(header: Header): Baselines {
    const baselines = Baselines.#byHeader.get(header) ?? new Baselines(new Schema(header));
    Baselines.#byHeader.set(header, baselines);
    return baselines;
  }

  /** The state before a window's keyframe, given the payload of its baseline if it has one. */
  startWindow(payload?: Uint8Array): WindowState {
    return this.#start(payload ? this.#find(payload) : this.#default);
  }

  #start({ fieldParams, priors, world }: Baseline): WindowState {
    const { schema } = this;
    return { schema, fieldParams, models: new Models(schema, priors), world: world.copy() };
  }

  #find(payload: Uint8Array): Baseline {
    let found = this.#cached.find(
      (entry) => entry.payload.length === payload.length && hasAt(entry.payload, 0, payload),
    );
    found ??= { payload, baseline: this.#decode(payload) };
    const others = this.#cached.filter((entry) => entry !== found);
    this.#cached = [found, ...others].slice(0, MAX_CACHED);
    return found.baseline;
  }

  #decode(payload: Uint8Array): Baseline {
    const coder = new RangeDecoder(payload);
    const fieldParams = readParams(coder, this.schema);
    const priors = readPriors(coder, this.schema);
    const state = this.#start({ fieldParams, priors, world: new World() });
    new FrameReader(coder, state).read(0);
    const { world } = state;
    world.records.forEach((record, handle) => {
      if (record.life === "alive") world.retire(handle);
    });
    return { fieldParams, priors, world };
  }
}
