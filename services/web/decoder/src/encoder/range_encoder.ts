import { adapted, type NumberModel, type Probabilities, splitOf } from "../state/range_decoder.js";
import type { Word } from "../word.js";
import { bitsOf, bitWidth, zigzag } from "./bits.js";

const MIN_RANGE = 2 ** 24;
const CARRY = 2 ** 32;

/** Writes one payload. Each method takes the value that `RangeDecoder`'s of that name will give. */
export class RangeEncoder {
  readonly #bytes: number[] = [];
  #low = 0;
  #range = CARRY - 1;

  get size(): number {
    return this.#bytes.length;
  }

  /** Returns the flag as 0 or 1, since it is often the context of the next. */
  flag(probabilities: Probabilities, at: number, isSet: boolean): number {
    const bit = Number(isSet);
    const split = splitOf(this.#range, probabilities[at]);
    if (isSet) this.#narrow(0, split);
    else this.#narrow(split, this.#range - split);
    probabilities[at] = adapted(probabilities[at], bit);
    return bit;
  }

  /** Writes the low `bits` bits of the word. So does `tree`. */
  raw(bits: number, word: Word): void {
    for (let left = bits; left > 0; left -= 12) {
      const k = Math.min(left, 12);
      const width = this.#range >>> k;
      this.#narrow(bitsOf(word, left - k, k) * width, width);
    }
  }

  tree(probabilities: Probabilities, at: number, bits: number, word: Word): void {
    let node = 1;
    for (let i = bits - 1; i >= 0; i--) {
      node = 2 * node + this.flag(probabilities, at + node, bitsOf(word, i, 1) === 1);
    }
  }

  number(probabilities: Probabilities, { at, k }: NumberModel, word: Word): void {
    const width = bitWidth(word);
    for (let i = 0; i <= width && i < 64; i++) {
      this.flag(probabilities, at + Math.min(i, 15), i < width);
    }
    if (width < 2) return;
    if (width > k) this.raw(width - 1, word);
    else this.tree(probabilities, at + 16 + (1 << (width - 1)), width - 1, word);
  }

  signed(probabilities: Probabilities, model: NumberModel, word: Word): void {
    this.number(probabilities, model, zigzag(word));
  }

  finish(): Uint8Array {
    for (let i = 0; i < 4; i++) this.#shiftOutByte();
    return Uint8Array.from(this.#bytes);
  }

  #narrow(offset: number, range: number): void {
    this.#low += offset;
    if (this.#low >= CARRY) this.#carry();
    for (this.#range = range; this.#range < MIN_RANGE; this.#range *= 256) this.#shiftOutByte();
  }

  #carry(): void {
    this.#low -= CARRY;
    const last = this.#bytes.findLastIndex((byte) => byte !== 0xff);
    this.#bytes[last]++;
    this.#bytes.fill(0, last + 1);
  }

  #shiftOutByte(): void {
    this.#bytes.push(this.#low >>> 24);
    this.#low = (this.#low << 8) >>> 0;
  }
}
