// The framing of a .reel file: its preamble, blocks and footer.

import { xxHash32 } from "js-xxhash";

import { hasAt, viewOf } from "./bytes.js";
import { check, ReelError } from "./error.js";
import { MAX_BLOCK_BYTES } from "./limits.js";
import { Message } from "./message.js";
import { inflate } from "./zstd.js";

export const VERSION = 1;
export const FILE_MAGIC = [0x89, 0x52, 0x45, 0x45, 0x4c, 0x0d, 0x0a, 0x1a];
export const BLOCK_MAGIC = [0xf5, 0x9e, 0xe1, 0xb7];
const PREAMBLE_BYTES = 16;
const HEAD_BYTES = 17;
const FOOTER_BYTES = 16;

/** A block whose head is valid. Its body may not be. */
export interface Block {
  readonly kind: string;
  readonly offset: number;
  /** Past the end of a file that is cut off. */
  readonly end: number;
}

export class Blocks {
  readonly #view: DataView;

  /** Throws unless the bytes begin a file of a version that is known. */
  constructor(private readonly bytes: Uint8Array) {
    this.#view = viewOf(bytes);
    if (bytes.length === 0 || !hasAt(bytes, 0, FILE_MAGIC.slice(0, bytes.length))) {
      throw new ReelError("not-a-replay", "it is not a .reel file");
    }
    if (bytes.length < PREAMBLE_BYTES) {
      throw new ReelError("cut-off", "it is cut off before its header");
    }
    // A preamble that fails its checksum says nothing of the version, and the blocks may be valid.
    const version = this.#u32(8);
    if (version > VERSION && this.#checksumMatches(0, 12, 12)) {
      const message = `it is in version ${version} of the format, and this decoder reads ${VERSION}`;
      throw new ReelError("newer-version", message);
    }
  }

  get size(): number {
    return this.bytes.length;
  }

  get hasValidPreamble(): boolean {
    return this.#checksumMatches(0, 12, 12);
  }

  /** Where the footer says that the index is, unless the file is cut off. */
  get indexOffset(): number | undefined {
    const footer = this.size - FOOTER_BYTES;
    if (footer < PREAMBLE_BYTES || !hasAt(this.bytes, footer + 8, FILE_MAGIC)) return undefined;
    return Number(this.#view.getBigUint64(footer, true));
  }

  /** Each block whose head is valid, in order. */
  *all(): Generator<Block, void> {
    for (let offset = PREAMBLE_BYTES; offset >= 0 && offset < this.size;) {
      const block = this.#headAt(offset);
      if (block) yield block;
      offset = block?.end ?? this.bytes.indexOf(BLOCK_MAGIC[0], offset + 1);
    }
  }

  /** The packed body of a block. Throws unless all of the block is valid. */
  body(offset: number, kind: string): Uint8Array {
    const block = this.#headAt(offset);
    check(block?.kind === kind, `the block at byte ${offset} has a damaged head`);
    if (block.end > this.size) {
      throw new ReelError("cut-off", `the block at byte ${offset} is cut off`);
    }
    const start = offset + HEAD_BYTES;
    check(
      this.#checksumMatches(start, block.end, offset + 9),
      `the block at byte ${offset} is damaged`,
    );
    return this.bytes.subarray(start, block.end);
  }

  message(offset: number, kind: string): Message {
    return new Message(inflate(this.body(offset, kind), MAX_BLOCK_BYTES));
  }

  #headAt(offset: number): Block | undefined {
    const valid =
      offset + HEAD_BYTES <= this.size &&
      hasAt(this.bytes, offset, BLOCK_MAGIC) &&
      this.#checksumMatches(offset, offset + 13, offset + 13);
    if (!valid) return undefined;
    const kind = String.fromCharCode(this.bytes[offset + 4]);
    return { kind, offset, end: offset + HEAD_BYTES + this.#u32(offset + 5) };
  }

  #checksumMatches(start: number, end: number, hashAt: number): boolean {
    return xxHash32(this.bytes.subarray(start, end)) === this.#u32(hashAt);
  }

  #u32(offset: number): number {
    return this.#view.getUint32(offset, true);
  }
}
