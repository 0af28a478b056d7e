import { concat } from "../bytes.js";
import { MAGIC, MAX_ZSTD_BLOCK_BYTES } from "../zstd.js";
import { littleEndian, split } from "./bits.js";

/** The frame is one segment, and states its size in four bytes. */
const DESCRIPTOR = 0xa0;

/**
 * Wraps bytes in a zstd frame without compressing them, as RFC 8878 allows. Payloads would not
 * shrink, and little else is large.
 */
export function zstdFrame(bytes: Uint8Array): Uint8Array {
  const pieces = [Uint8Array.of(...MAGIC, DESCRIPTOR), littleEndian(bytes.length, 4)];
  const blocks = split(bytes, MAX_ZSTD_BLOCK_BYTES);
  for (const [i, block] of blocks.entries()) {
    const isLast = i === blocks.length - 1;
    pieces.push(littleEndian(8 * block.length + Number(isLast), 3), block);
  }
  return concat(pieces);
}
