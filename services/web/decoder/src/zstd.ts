// fzstd allocates whatever a frame's header asks for, so frames are measured before it sees them.

import { Decompress, decompress } from "fzstd";

import { concat, hasAt, viewOf } from "./bytes.js";
import { check, parsing } from "./error.js";

export const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
const RLE_BLOCK = 1;
export const MAX_ZSTD_BLOCK_BYTES = 128 * 1024;

/** RFC 8878, section 3.1.1.1. */
function readFrameHeader(frame: Uint8Array) {
  check(frame.length > 5 && hasAt(frame, 0, MAGIC), "a zstd frame is missing");
  const flags = frame[4];
  const singleSegment = (flags & 0x20) !== 0;
  const sizeAt = (singleSegment ? 5 : 6) + [0, 1, 2, 4][flags & 3];
  const sizeWidth = [singleSegment ? 1 : 0, 2, 4, 8][flags >> 6];
  const end = sizeAt + sizeWidth;
  const stated = frame.subarray(sizeAt, end).reduceRight((size, byte) => size * 256 + byte, 0);
  const size = sizeWidth === 0 ? Infinity : stated + (sizeWidth === 2 ? 256 : 0);
  const window = singleSegment ? size : 2 ** (10 + (frame[5] >> 3)) * (1 + (frame[5] & 7) / 8);
  return { size, window, end, trailer: flags & 4 };
}

/** Steps over blocks, as far as the frame's last one or the end of the bytes. */
function skipBlocks(bytes: Uint8Array, offset: number) {
  const view = viewOf(bytes);
  let last = false;
  while (!last && offset + 3 <= bytes.length) {
    const head = view.getUint16(offset, true) | (bytes[offset + 2] << 16);
    check(head >> 3 <= MAX_ZSTD_BLOCK_BYTES, "a zstd block is too large");
    last = (head & 1) === 1;
    offset += 3 + (((head >> 1) & 3) === RLE_BLOCK ? 1 : head >> 3);
  }
  return { end: offset, last };
}

/** Inflates one whole frame, which must state its size. */
export function inflate(frame: Uint8Array, limit: number): Uint8Array {
  const header = readFrameHeader(frame);
  check(header.size <= limit, `a zstd frame must state a size of at most ${limit} bytes`);
  const { end, last } = skipBlocks(frame, header.end);
  check(last && end + header.trailer === frame.length, "a zstd frame has the wrong length");
  return parsing("a zstd frame", () => decompress(frame, new Uint8Array(header.size)));
}

/** Inflates an unfinished frame, in pieces that each end with a flush. */
export class Inflater {
  // fzstd holds back a stream's first 18 bytes. Zeros are empty blocks, which push them through.
  static readonly #PADDING = new Uint8Array(18);

  readonly #stream = new Decompress();
  #begun = false;

  constructor(private readonly windowLimit: number) {}

  inflate(piece: Uint8Array, limit: number): Uint8Array {
    let start = 0;
    if (!this.#begun) {
      const header = readFrameHeader(piece);
      check(header.window <= this.windowLimit, "a zstd frame asks for too large a window");
      start = header.end;
    }
    const { end, last } = skipBlocks(piece, start);
    check(!last && end === piece.length, "a chunk does not end with a zstd flush");

    const blocks: Uint8Array[] = [];
    let size = 0;
    this.#stream.ondata = (block) => {
      size += block.length;
      check(size <= limit, `a chunk inflates to over ${limit} bytes`);
      blocks.push(block);
    };
    const input = this.#begun ? piece : concat([piece, Inflater.#PADDING]);
    this.#begun = true;
    parsing("a zstd frame", () => void this.#stream.push(input));
    return concat(blocks);
  }
}
