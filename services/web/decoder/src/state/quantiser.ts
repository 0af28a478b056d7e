// Levels, which predictors work on, and lattices, which number a field's values by places.

import type { FieldType } from "../match.js";
import { add, doubleBits, floatBits, i32, invert, POWER_OF_TWO, scaled, toWord } from "../word.js";
import type { Word } from "../word.js";

export interface Lattice {
  wordAt(place: Word): Word;
  /** Absent for steps, on which a word may have no place. */
  placeOfWord?(word: Word): Word;
  /** The place of a slot's value, were its level to move by so much. */
  placeAfter(move: number, slot: { readonly word: Word; readonly level: number }): Word;
}

const FLOAT_SIGN = 2 ** 31;
const DOUBLE_SIGN = 1n << 63n;
const BIAS_APART = 896n << 52n;

export function levelOf(word: Word, type: FieldType, point: number): number {
  if (type === "float") {
    const bits = i32(word);
    return realLevel(bits < 0, ((bits >> 23) & 0xff) - 127 + point, (bits & 0x7fffff) << 7);
  }
  if (type === "double") {
    const bits = BigInt(word);
    const exponent = Number((bits >> 52n) & 0x7ffn) - 1023 + point;
    return realLevel(bits < 0, exponent, Number((bits >> 22n) & 0x3fffffffn));
  }
  return i32(word);
}

/** The fraction has 30 bits. */
function realLevel(negative: boolean, exponent: number, fraction: number): number {
  if (exponent < 0 || exponent > 30) return 0;
  const size = ((1 << 30) | fraction) >> (30 - exponent);
  return negative ? -size : size;
}

export class Integers implements Lattice {
  wordAt(place: Word): Word {
    return place;
  }

  placeOfWord(word: Word): Word {
    return word;
  }

  placeAfter(move: number, slot: { readonly word: Word }): Word {
    return add(slot.word, move);
  }
}

export class Steps implements Lattice {
  constructor(
    private readonly type: FieldType,
    private readonly times: number,
    private readonly over: number,
    private readonly gain: number,
    private readonly shift: number,
  ) {}

  wordAt(place: Word): Word {
    const value = (i32(place) * this.times) / this.over;
    return this.type === "float" ? floatBits(value) : doubleBits(value);
  }

  placeAfter(move: number, slot: { readonly level: number }): Word {
    return scaled((slot.level + move) | 0, this.gain, this.shift);
  }
}

export class Floats implements Lattice {
  constructor(private readonly point: number) {}

  wordAt(place: Word): Word {
    return place < 0 ? FLOAT_SIGN + (~i32(place) & 0x7fffffff) : i32(place) & 0x7fffffff;
  }

  placeOfWord(word: Word): Word {
    const bits = i32(word);
    return bits < 0 ? ~(bits & 0x7fffffff) : bits;
  }

  placeAfter(move: number, slot: { readonly level: number }): Word {
    const level = (slot.level + move) | 0;
    if (level === 0) return 0;
    const size = Math.abs(level);
    const top = 31 - Math.clz32(size);
    const fraction = Math.round((size * POWER_OF_TWO[23]) / POWER_OF_TWO[top]);
    const place = (top - this.point + 126) * POWER_OF_TWO[23] + fraction;
    return level < 0 ? -1 - place : place;
  }
}

/** The lattice of floats, on a double field. */
export class WidenedFloats extends Floats {
  override wordAt(place: Word): Word {
    const size = BigInt(i32(super.wordAt(place)) & 0x7fffffff);
    const wide = size === 0n ? 0n : (size << 29n) + BIAS_APART;
    return toWord(place < 0 ? DOUBLE_SIGN | wide : wide);
  }

  override placeOfWord(word: Word): Word {
    const wide = BigInt.asUintN(63, BigInt(word));
    const size = wide === 0n ? 0 : Number(BigInt.asUintN(31, (wide - BIAS_APART) >> 29n));
    return word < 0 ? ~size : size;
  }
}

export class Doubles implements Lattice {
  constructor(private readonly point: number) {}

  wordAt(place: Word): Word {
    return place < 0 ? toWord(DOUBLE_SIGN | ~BigInt(place)) : place;
  }

  placeOfWord(word: Word): Word {
    return this.wordAt(word); // The mapping is its own inverse.
  }

  placeAfter(move: number, slot: { readonly level: number }): Word {
    const level = (slot.level + move) | 0;
    if (level === 0) return 0;
    const size = Math.abs(level);
    const top = 31 - Math.clz32(size);
    const exponent = BigInt(top - this.point + 1022) << 52n;
    const place = toWord(exponent + (BigInt(size) << BigInt(52 - top)));
    return level < 0 ? invert(place) : place;
  }
}
