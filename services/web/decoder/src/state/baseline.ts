import { hasAt } from "../bytes.js";
import type { Header } from "../match.js";
import { Coder } from "./range_decoder.js";
import { FrameReader, type WindowState } from "./frames.js";
import { Models, type Priors } from "./models.js";
import { firstPlan, type Plan, readPlans } from "./params.js";
import { readPriors } from "./priors.js";
import { Schema } from "./schema.js";
import { World } from "./world.js";

const MOST_KEPT = 6;

interface Baseline {
  readonly plans: readonly Plan[];
  readonly priors: Priors;
  readonly world: World;
}

/**
 * What a match's windows start from. A baseline can cost more to decode than a window, and a seek
 * makes a new decoder, so the last few are kept for as long as their header is.
 */
export class Baselines {
  static readonly #byHeader = new WeakMap<Header, Baselines>();

  readonly #none: Baseline;
  /** The most recently used first. */
  #kept: { readonly payload: Uint8Array; readonly baseline: Baseline }[] = [];

  private constructor(private readonly schema: Schema) {
    this.#none = { plans: schema.fields.map(firstPlan), priors: new Map(), world: new World() };
  }

  static of(header: Header): Baselines {
    const baselines = Baselines.#byHeader.get(header) ?? new Baselines(new Schema(header));
    Baselines.#byHeader.set(header, baselines);
    return baselines;
  }

  /** The state before a window's keyframe, given the payload of its baseline if it has one. */
  startWindow(payload?: Uint8Array): WindowState {
    return this.#start(payload ? this.#find(payload) : this.#none);
  }

  #start({ plans, priors, world }: Baseline): WindowState {
    const { schema } = this;
    return { schema, plans, models: new Models(schema, priors), world: world.copy() };
  }

  #find(payload: Uint8Array): Baseline {
    const found = this.#kept.find(
      (kept) => kept.payload.length === payload.length && hasAt(kept.payload, 0, payload),
    ) ?? { payload, baseline: this.#decode(payload) };
    this.#kept = [found, ...this.#kept.filter((kept) => kept !== found)].slice(0, MOST_KEPT);
    return found.baseline;
  }

  #decode(payload: Uint8Array): Baseline {
    const coder = new Coder(payload);
    const plans = readPlans(coder, this.schema);
    const priors = readPriors(coder, this.schema);
    const state = this.#start({ plans, priors, world: new World() });
    new FrameReader(coder, state).read(0);
    const { world } = state;
    world.records.forEach((record, handle) => {
      if (record.life === "alive") world.end(handle);
    });
    return { plans, priors, world };
  }
}
