// The binary range decoder, and the numbers that are built from its decisions.

import { check } from "../error.js";
import { add, shiftLeft, unzigzag, type Word } from "../word.js";

/**
 * The low 16 bits of each are `one`, the probability of a 1 out of 65536. Above them is `seen`, the
 * number of decisions that it has adapted to.
 */
export type Probabilities = Int32Array;

/** A number model's `wider[16]` begins at the index `at`, and its `exact[2^k]` follows. */
export interface NumberModel {
  readonly at: number;
  readonly k: number;
}

export function probability(one: number, seen: number): number {
  return one | (seen << 16);
}

export function evenProbabilities(count: number): Probabilities {
  return new Int32Array(count).fill(probability(32768, 0));
}

const MAX_SEEN = 126;
const RATES = Int32Array.from({ length: MAX_SEEN + 1 }, (_, seen) => 32768 / (seen + 2));
const ZEROS_PAST_END = 4;

/** The part of `range` that stands for a 1. */
export function splitOf(range: number, probability: number): number {
  return Math.imul(range >>> 15, ((probability & 0xffff) >> 1) | 1) >>> 0;
}

/** What a probability becomes once it has seen `bit`. */
export function adapted(before: number, bit: number): number {
  const one = before & 0xffff;
  const seen = before >> 16;
  const learnt = one + (Math.imul(bit * 65535 - one, RATES[seen]) >> 15);
  return probability(learnt, Math.min(seen + 1, MAX_SEEN));
}

export class RangeDecoder {
  // The range, and then the code. They are kept in a typed array, because a field would box them
  // whenever they pass 2³¹.
  readonly #state = Uint32Array.of(0xffffffff, 0);
  #offset = 0;

  constructor(private readonly payload: Uint8Array) {
    for (let i = 0; i < 4; i++) this.#state[1] = (this.#state[1] << 8) | this.#nextByte();
  }

  /** Gives 0 or 1. */
  flag(probabilities: Probabilities, at: number): number {
    const state = this.#state;
    const split = splitOf(state[0], probabilities[at]);
    const bit = state[1] < split ? 1 : 0;
    if (bit) {
      state[0] = split;
    } else {
      state[0] -= split;
      state[1] -= split;
    }
    probabilities[at] = adapted(probabilities[at], bit);
    if (state[0] < 1 << 24) this.#normalise();
    return bit;
  }

  raw(bits: number): Word {
    const state = this.#state;
    let value: Word = 0;
    for (let left = bits; left > 0; left -= 12) {
      const k = Math.min(left, 12);
      state[0] >>>= k;
      const digit = Math.min(Math.floor(state[1] / state[0]), (1 << k) - 1);
      state[1] -= digit * state[0];
      value = add(shiftLeft(value, k), digit);
      this.#normalise();
    }
    return value;
  }

  tree(probabilities: Probabilities, at: number, bits: number): number {
    let node = 1;
    for (let i = 0; i < bits; i++) node = 2 * node + this.flag(probabilities, at + node);
    return node - (1 << bits);
  }

  number(probabilities: Probabilities, { at, k }: NumberModel): Word {
    let width = 0;
    while (width < 64 && this.flag(probabilities, at + Math.min(width, 15))) width++;
    if (width < 2) return width;
    if (width > k) return add(shiftLeft(1, width - 1), this.raw(width - 1));
    const top = 1 << (width - 1);
    return top + this.tree(probabilities, at + 16 + top, width - 1);
  }

  signed(probabilities: Probabilities, model: NumberModel): Word {
    return unzigzag(this.number(probabilities, model));
  }

  /** A number that must be at most `max`. */
  upTo(max: number, probabilities: Probabilities, model: NumberModel): number {
    return within(0, max, this.number(probabilities, model));
  }

  #normalise(): void {
    const state = this.#state;
    while (state[0] < 1 << 24) {
      state[0] <<= 8;
      state[1] = (state[1] << 8) | this.#nextByte();
    }
  }

  #nextByte(): number {
    const offset = this.#offset;
    this.#offset++;
    if (offset < this.payload.length) return this.payload[offset];
    check(this.#offset <= this.payload.length + ZEROS_PAST_END, "a payload ends too soon");
    return 0;
  }
}

export function within(min: number, max: number, word: Word): number {
  check(word >= min && word <= max, "a number in a payload is out of range");
  return Number(word);
}
