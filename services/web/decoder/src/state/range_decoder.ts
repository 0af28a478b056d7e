// The range coder, and the decisions that are built on it.

import { check } from "../error.js";
import { add, shiftLeft, unzigzag, type Word } from "../word.js";

/** Each is `one`, in the low 16 bits, with `seen` above it. */
export type Chances = Int32Array;

/** The place of a number model's `wider[16]`, which its `exact[2^k]` follows. */
export interface NumberModel {
  readonly at: number;
  readonly k: number;
}

export function chance(one: number, seen: number): number {
  return one | (seen << 16);
}

export function evenChances(count: number): Chances {
  return new Int32Array(count).fill(chance(32768, 0));
}

const MOST_SEEN = 126;
const RATES = Int32Array.from({ length: MOST_SEEN + 1 }, (_, seen) => 32768 / (seen + 2));
const ZEROS_PAST_END = 4;

export class Coder {
  // Kept in a typed array, because a field would box them whenever they pass 2³¹.
  readonly #state = Uint32Array.of(0xffffffff, 0);
  #offset = 0;

  constructor(private readonly payload: Uint8Array) {
    for (let i = 0; i < 4; i++) this.#state[1] = (this.#state[1] << 8) | this.#nextByte();
  }

  /** Gives 0 or 1. */
  flag(chances: Chances, at: number): number {
    const state = this.#state;
    const one = chances[at] & 0xffff;
    const seen = chances[at] >> 16;
    const split = Math.imul(state[0] >>> 15, (one >> 1) | 1) >>> 0;
    const bit = state[1] < split ? 1 : 0;
    if (bit) {
      state[0] = split;
    } else {
      state[0] -= split;
      state[1] -= split;
    }
    const learnt = one + (Math.imul(bit * 65535 - one, RATES[seen]) >> 15);
    chances[at] = chance(learnt, Math.min(seen + 1, MOST_SEEN));
    if (state[0] < 1 << 24) this.#refill();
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
      this.#refill();
    }
    return value;
  }

  tree(chances: Chances, at: number, bits: number): number {
    let node = 1;
    for (let i = 0; i < bits; i++) node = 2 * node + this.flag(chances, at + node);
    return node - (1 << bits);
  }

  number(chances: Chances, { at, k }: NumberModel): Word {
    let width = 0;
    while (width < 64 && this.flag(chances, at + Math.min(width, 15))) width++;
    if (width < 2) return width;
    if (width > k) return add(shiftLeft(1, width - 1), this.raw(width - 1));
    const top = 1 << (width - 1);
    return top + this.tree(chances, at + 16 + top, width - 1);
  }

  signed(chances: Chances, model: NumberModel): Word {
    return unzigzag(this.number(chances, model));
  }

  /** A number that must be at most `most`. */
  upTo(most: number, chances: Chances, model: NumberModel): number {
    return within(0, most, this.number(chances, model));
  }

  #refill(): void {
    const state = this.#state;
    while (state[0] < 1 << 24) {
      state[0] <<= 8;
      state[1] = (state[1] << 8) | this.#nextByte();
    }
  }

  #nextByte(): number {
    if (this.#offset < this.payload.length) return this.payload[this.#offset++];
    check(++this.#offset <= this.payload.length + ZEROS_PAST_END, "a payload ends too soon");
    return 0;
  }
}

export function within(least: number, most: number, word: Word): number {
  check(word >= least && word <= most, "a number in a payload is out of range");
  return Number(word);
}
