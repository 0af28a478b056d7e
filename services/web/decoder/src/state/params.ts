// How each field's values are predicted.

import { check } from "../error.js";
import type { Field, FieldType } from "../match.js";
import { add, doubleBits, doubleOf, shiftLeft, type Word } from "../word.js";
import { type Coder, evenChances, type NumberModel, within } from "./range_decoder.js";
import { Doubles, Floats, Integers, type Lattice, Steps, WidenedFloats } from "./quantiser.js";
import { layOut } from "./layout.js";
import { isReal, isText, type Schema } from "./schema.js";

export const Source = {
  OTHER_LEVEL: 0,
  OTHER_LEVEL_BY_GAP: 1,
  OTHER_MOVE: 2,
  LEVEL: 3,
  MOVE: 4,
  STRETCHED_MOVE: 5,
  MOVE_BEFORE: 6,
  PEER_MOVE: 7,
} as const;

export interface Term {
  readonly source: number;
  readonly field?: Field;
  readonly gain: number;
  readonly shift: number;
}

export interface Plan {
  readonly point: number;
  readonly lattices: readonly Lattice[];
  readonly predictors: readonly (readonly Term[])[];
  readonly copy: { readonly field: Field; readonly previous: boolean } | undefined;
  readonly cue: Field | undefined;
  readonly common: readonly Word[];
}

const PLAN = layOut((m) => ({
  listed: m.chances(2),
  lattices: m.number(4),
  predictors: m.number(4),
  terms: m.number(4),
  sources: m.chances(8),
  gains: m.number(4),
  copies: m.chances(),
  cues: m.chances(),
  commons: m.number(4),
  integers: m.number(4),
  heads: m.chances(4096),
  zeros: m.chances(64),
}));

export function firstPlan(field: Field): Plan {
  const { type, step } = field;
  const lattices: Lattice[] = [];
  let point = 0;
  if (isReal(field)) {
    point = step === undefined ? 10 : Math.max(-100, Math.min(100, 4 - floorLog2(step)));
    const times = step ?? 1;
    const exponent = floorLog2(1 / times) + 1;
    const shift = 30 + point - exponent;
    if (shift >= 0 && shift <= 62) {
      const gain = Math.round((1 / times) * powerOfTwo(30 - exponent));
      lattices.push(new Steps(type, times, 1, gain, shift));
    }
    if (type === "double") lattices.push(new WidenedFloats(point));
  }
  lattices.push(ownLattice(type, point));
  return { point, lattices, predictors: [], copy: undefined, cue: undefined, common: [] };
}

export function readPlans(coder: Coder, schema: Schema): Plan[] {
  return new PlanReader(coder, schema).readAll();
}

function ownLattice(type: FieldType, point: number): Lattice {
  if (type === "float") return new Floats(point);
  return type === "double" ? new Doubles(point) : new Integers();
}

// These two work on bits, because Math.log2 and ** need not be exact.

function floorLog2(value: number): number {
  return Number(BigInt(doubleBits(value)) >> 52n) - 1023;
}

function powerOfTwo(exponent: number): number {
  return doubleOf(shiftLeft(exponent + 1023, 52));
}

class PlanReader {
  readonly #own = evenChances(PLAN.size);

  constructor(
    private readonly coder: Coder,
    private readonly schema: Schema,
  ) {}

  readAll(): Plan[] {
    let listed = 0;
    return this.schema.fields.map((field) => {
      listed = this.#flag(PLAN.listed + listed);
      return listed ? this.#plan(field) : firstPlan(field);
    });
  }

  #plan(field: Field): Plan {
    const { type } = field;
    const point = isReal(field) ? (this.#raw(8) << 24) >> 24 : 0;
    const coarser = isReal(field)
      ? this.#list(2, PLAN.lattices, () => this.#lattice(type, point))
      : [];
    return {
      point,
      lattices: [...coarser, ownLattice(type, point)],
      predictors: this.#list(3, PLAN.predictors, () =>
        this.#list(4, PLAN.terms, () => this.#term()),
      ),
      copy: this.#flag(PLAN.copies) ? this.#copy(type) : undefined,
      cue: this.#flag(PLAN.cues) ? this.#name() : undefined,
      common: this.#list(255, PLAN.commons, () => this.#word(type)),
    };
  }

  #lattice(type: FieldType, point: number): Lattice {
    if (!this.#raw(1)) return type === "float" ? new Floats(point) : new WidenedFloats(point);
    const times = doubleOf(this.#word("double"));
    const over = doubleOf(this.#word("double"));
    return new Steps(type, times, over, this.#raw(31), this.#raw(6));
  }

  #term(): Term {
    const source = this.coder.tree(this.#own, PLAN.sources, 3);
    return {
      source,
      field: source <= Source.OTHER_MOVE ? this.#name() : undefined,
      gain: within(-(2 ** 20), 2 ** 20, this.coder.signed(this.#own, PLAN.gains)),
      shift: this.#raw(6),
    };
  }

  #copy(type: FieldType): Plan["copy"] {
    const field = this.#name();
    check(field.type === type, "a plan copies a field of another type");
    return { field, previous: this.#raw(1) === 1 };
  }

  #name(): Field {
    const { fields } = this.schema;
    const field = fields.at(this.#raw(32 - Math.clz32(fields.length)));
    check(field !== undefined && !field.list && !isText(field), "a plan names a bad field");
    return field;
  }

  #word(type: FieldType): Word {
    if (type !== "float" && type !== "double") return this.coder.signed(this.#own, PLAN.integers);
    const [headBits, fractionBits] = type === "float" ? [9, 23] : [12, 52];
    const head = this.coder.tree(this.#own, PLAN.heads, headBits);
    const zeros = Math.min(this.coder.tree(this.#own, PLAN.zeros, 6), fractionBits);
    const fraction = shiftLeft(this.coder.raw(fractionBits - zeros), zeros);
    return add(shiftLeft(head, fractionBits), fraction);
  }

  #list<T>(most: number, count: NumberModel, read: () => T): T[] {
    return Array.from({ length: this.coder.upTo(most, this.#own, count) }, read);
  }

  #flag(at: number): number {
    return this.coder.flag(this.#own, at);
  }

  #raw(bits: number): number {
    return Number(this.coder.raw(bits));
  }
}
