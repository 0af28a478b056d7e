import { xxHash32 } from "js-xxhash";

import { BLOCK_MAGIC, FILE_MAGIC, VERSION } from "../blocks.js";
import { concat } from "../bytes.js";
import { littleEndian, utf8Bytes } from "./bits.js";
import { zstdFrame } from "./zstd_frame.js";

/** Writes the framing that `Blocks` reads. */
export class BlockWriter {
  /** The bytes so far, which is the offset of the next block. */
  size = 0;
  readonly #pieces: Uint8Array[] = [];

  constructor() {
    this.#appendWithChecksum(concat([Uint8Array.from(FILE_MAGIC), littleEndian(VERSION, 4)]));
  }

  add(kind: "H" | "R" | "I", message: Uint8Array): void {
    const body = zstdFrame(message);
    const head = concat([
      Uint8Array.from(BLOCK_MAGIC),
      utf8Bytes(kind),
      littleEndian(body.length, 4),
      littleEndian(xxHash32(body), 4),
    ]);
    this.#appendWithChecksum(head);
    this.#append(body);
  }

  /** Adds the index and the footer, and returns the file. */
  finish(index: Uint8Array): Uint8Array {
    const offset = this.size;
    this.add("I", index);
    return concat([...this.#pieces, littleEndian(offset, 8), Uint8Array.from(FILE_MAGIC)]);
  }

  #appendWithChecksum(bytes: Uint8Array): void {
    this.#append(bytes);
    this.#append(littleEndian(xxHash32(bytes), 4));
  }

  #append(bytes: Uint8Array): void {
    this.#pieces.push(bytes);
    this.size += bytes.length;
  }
}
