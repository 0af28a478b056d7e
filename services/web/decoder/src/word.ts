// Arithmetic modulo 2⁶⁴. Nearly every word is small, so bigints are kept for the few that are not.

import type { Integer } from "./match.js";

/** Sixty-four bits, read as signed. */
export type Word = Integer;

const SAFE = Number.MAX_SAFE_INTEGER;

/** Much faster than `2 ** n`, and exact in every engine. */
export const POWER_OF_TWO = Array.from({ length: 65 }, (_, n) => Number(1n << BigInt(n)));

export function toWord(value: bigint): Word {
  const signed = BigInt.asIntN(64, value);
  return signed >= -SAFE && signed <= SAFE ? Number(signed) : signed;
}

export function unsigned(word: Word): Integer {
  return word >= 0 ? word : BigInt.asUintN(64, BigInt(word));
}

export function i32(word: Word): number {
  return typeof word === "number" ? word | 0 : Number(BigInt.asIntN(32, word));
}

export function add(a: Word, b: Word): Word {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a + b) <= SAFE) return a + b;
  return toWord(BigInt(a) + BigInt(b));
}

export function negate(word: Word): Word {
  return typeof word === "number" ? 0 - word : toWord(-word);
}

/** `~word`. */
export function invert(word: Word): Word {
  return add(negate(word), -1);
}

export function shiftLeft(word: Word, bits: number): Word {
  if (typeof word === "number") {
    const shifted = word * POWER_OF_TWO[bits];
    if (Math.abs(shifted) <= SAFE) return shifted;
  }
  return toWord(BigInt(word) << BigInt(bits));
}

export function unzigzag(word: Word): Word {
  if (typeof word === "number" && word >= 0) return word % 2 === 0 ? word / 2 : -(word + 1) / 2;
  const bits = BigInt(unsigned(word));
  return toWord((bits >> 1n) ^ -(bits & 1n));
}

/** `value * gain / 2^shift` with halves rounded up, for two 32-bit numbers. */
export function scaled(value: number, gain: number, shift: number): Word {
  const product = value * gain;
  if (Math.abs(product) <= SAFE) return Math.round(product / POWER_OF_TWO[shift]) + 0;
  if (shift > 16) {
    // Bits that far below the half cannot change the rounding, and without them the product fits.
    const high = value * (gain >> 16) + Math.floor((value * (gain & 0xffff)) / 0x10000);
    return Math.round(high / POWER_OF_TWO[shift - 16]) + 0;
  }
  const half = (1n << BigInt(shift)) >> 1n;
  return toWord((BigInt(value) * BigInt(gain) + half) >> BigInt(shift));
}

const scratch = new DataView(new ArrayBuffer(8));

export function floatOf(word: Word): number {
  scratch.setInt32(0, i32(word));
  return scratch.getFloat32(0);
}

export function doubleOf(word: Word): number {
  scratch.setBigInt64(0, BigInt(word));
  return scratch.getFloat64(0);
}

export function floatBits(value: number): Word {
  scratch.setFloat32(0, value);
  return scratch.getUint32(0);
}

export function doubleBits(value: number): Word {
  scratch.setFloat64(0, value);
  return toWord(scratch.getBigInt64(0));
}
