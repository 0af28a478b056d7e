// A level is a value in 32-bit fixed point, which is what predictors work on. A quantiser is a set
// of values, each with an index. A residual is a difference of two indexes.

import type { FieldType } from "../match.js";
import { add, doubleBits, floatBits, i32, invert, POWER_OF_TWO, scaled, toWord } from "../word.js";
import type { Word } from "../word.js";

export interface Quantiser {
  dequantise(index: Word): Word;
  /** Absent for steps, on which a word may have no index. */
  quantise?(word: Word): Word;
  /** The index that a slot's value would have if its level moved by `move`. */
  indexAfter(move: number, slot: { readonly word: Word; readonly level: number }): Word;
}

const FLOAT_SIGN = 2 ** 31;
const DOUBLE_SIGN = 1n << 63n;
const BIAS_DIFFERENCE = 896n << 52n;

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
  const magnitude = ((1 << 30) | fraction) >> (30 - exponent);
  return negative ? -magnitude : magnitude;
}

export class Integers implements Quantiser {
  dequantise(index: Word): Word {
    return index;
  }

  quantise(word: Word): Word {
    return word;
  }

  indexAfter(move: number, slot: { readonly word: Word }): Word {
    return add(slot.word, move);
  }
}

export class Steps implements Quantiser {
  constructor(
    private readonly type: FieldType,
    private readonly times: number,
    private readonly over: number,
    private readonly gain: number,
    private readonly shift: number,
  ) {}

  dequantise(index: Word): Word {
    const value = (i32(index) * this.times) / this.over;
    return this.type === "float" ? floatBits(value) : doubleBits(value);
  }

  indexAfter(move: number, slot: { readonly level: number }): Word {
    return scaled((slot.level + move) | 0, this.gain, this.shift);
  }
}

export class Floats implements Quantiser {
  constructor(private readonly point: number) {}

  dequantise(index: Word): Word {
    return index < 0 ? FLOAT_SIGN + (~i32(index) & 0x7fffffff) : i32(index) & 0x7fffffff;
  }

  quantise(word: Word): Word {
    const bits = i32(word);
    return bits < 0 ? ~(bits & 0x7fffffff) : bits;
  }

  indexAfter(move: number, slot: { readonly level: number }): Word {
    const level = (slot.level + move) | 0;
    if (level === 0) return 0;
    const magnitude = Math.abs(level);
    const top = 31 - Math.clz32(magnitude);
    const fraction = Math.round((magnitude * POWER_OF_TWO[23]) / POWER_OF_TWO[top]);
    const index = (top - this.point + 126) * POWER_OF_TWO[23] + fraction;
    return level < 0 ? -1 - index : index;
  }
}

/** The quantiser of floats, on a double field. */
export class WidenedFloats extends Floats {
  override dequantise(index: Word): Word {
    const magnitude = BigInt(i32(super.dequantise(index)) & 0x7fffffff);
    const wide = magnitude === 0n ? 0n : (magnitude << 29n) + BIAS_DIFFERENCE;
    return toWord(index < 0 ? DOUBLE_SIGN | wide : wide);
  }

  override quantise(word: Word): Word {
    const wide = BigInt.asUintN(63, BigInt(word));
    const magnitude = wide === 0n ? 0 : Number(BigInt.asUintN(31, (wide - BIAS_DIFFERENCE) >> 29n));
    return word < 0 ? ~magnitude : magnitude;
  }
}

export class Doubles implements Quantiser {
  constructor(private readonly point: number) {}

  dequantise(index: Word): Word {
    return index < 0 ? toWord(DOUBLE_SIGN | ~BigInt(index)) : index;
  }

  quantise(word: Word): Word {
    return this.dequantise(word); // The mapping is its own inverse.
  }

  indexAfter(move: number, slot: { readonly level: number }): Word {
    const level = (slot.level + move) | 0;
    if (level === 0) return 0;
    const magnitude = Math.abs(level);
    const top = 31 - Math.clz32(magnitude);
    const exponent = BigInt(top - this.point + 1022) << 52n;
    const index = toWord(exponent + (BigInt(magnitude) << BigInt(52 - top)));
    return level < 0 ? invert(index) : index;
  }
}
