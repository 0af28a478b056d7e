// The inverses of what the decoder does to words and bytes.

import { POWER_OF_TWO, toWord, unsigned, type Word } from "../word.js";

/** How many bits the word needs, read as unsigned. */
export function bitWidth(word: Word): number {
  if (typeof word === "number" && word >= 0 && word < 2 ** 32) return 32 - Math.clz32(word);
  return unsigned(word).toString(2).length;
}

/** The `count` bits of a word from the bit `lowest` up. `count` is at most 32. */
export function bitsOf(word: Word, lowest: number, count: number): number {
  if (typeof word === "number" && word >= 0) {
    return Math.floor(word / POWER_OF_TWO[lowest]) % POWER_OF_TWO[count];
  }
  return Number(BigInt.asUintN(count, BigInt(word) >> BigInt(lowest)));
}

export function zigzag(word: Word): Word {
  const signed = BigInt(word);
  return toWord((signed << 1n) ^ (signed >> 63n));
}

export function littleEndian(word: Word, byteCount: number): Uint8Array {
  return Uint8Array.from({ length: byteCount }, (_, i) => bitsOf(word, 8 * i, 8));
}

const encoder = new TextEncoder();

export function utf8Bytes(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Cuts bytes into one or more pieces, each of at most `size`. */
export function split(bytes: Uint8Array, size: number): Uint8Array[] {
  const length = Math.max(1, Math.ceil(bytes.length / size));
  return Array.from({ length }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
}
