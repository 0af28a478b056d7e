import { viewOf } from "./bytes.js";
import { check, located, type ReelError } from "./error.js";
import * as limits from "./limits.js";
import type { Chunk, Run } from "./run.js";
import { opensWindow, requireCodec, Sequence, windowOf } from "./sequence.js";
import { Inflater } from "./zstd.js";

const PACKETS_CODEC = 2;
const HEAD_BYTES = 8;

export interface Packet {
  readonly tick: number;
  /** Whether the game can start playing from it. */
  readonly checkpoint: boolean;
  readonly bytes: Uint8Array;
}

/** Turns the runs of one bytes track into the game's own packets. */
export class PacketDecoder {
  /** What has been left out so far, and why. */
  readonly damage: ReelError[] = [];

  readonly #sequence = new Sequence((damage) => this.damage.push(damage));
  readonly #chunks: Chunk[] = [];
  #inflater?: Inflater;
  #current: Iterator<Packet> = [].values();

  constructor(readonly track: number) {}

  /** Runs of other tracks, and chunks that it has had, are ignored. */
  add(run: Run): void {
    if (run.track !== this.track || run.isBaseline) return;
    for (const part of run.chunks) {
      const chunk = this.#sequence.accept(part);
      if (chunk) this.#chunks.push(chunk);
    }
  }

  /** Gives each packet once. Call it again after adding more, or after stopping early. */
  *packets(): Generator<Packet, void> {
    for (;;) {
      const next = this.#current.next();
      if (next.done) {
        const chunk = this.#chunks.shift();
        if (!chunk) return;
        this.#current = this.#decode(chunk);
      } else {
        yield next.value;
      }
    }
  }

  *#decode(chunk: Chunk): Generator<Packet, void> {
    if (opensWindow(chunk)) this.#inflater = new Inflater(limits.MAX_PACKET_WINDOW_BYTES);
    if (!this.#inflater) return;
    try {
      requireCodec(chunk, PACKETS_CODEC);
      yield* split(this.#inflater.inflate(chunk.payload, limits.MAX_BLOCK_BYTES), chunk);
    } catch (error) {
      this.damage.push(located(windowOf(chunk), error));
      this.#inflater = undefined;
    }
  }
}

function* split(bytes: Uint8Array, chunk: Chunk): Generator<Packet, void> {
  const view = viewOf(bytes);
  let tick = chunk.firstTick;
  let bytesOnTick = 0;
  for (let offset = 0; offset < bytes.length;) {
    check(offset + HEAD_BYTES <= bytes.length, "a packet is cut short");
    const ticks = view.getUint32(offset, true);
    const sizeAndFlag = view.getUint32(offset + 4, true);
    const size = sizeAndFlag >>> 1;
    tick += ticks;
    offset += HEAD_BYTES + size;
    bytesOnTick = (ticks === 0 ? bytesOnTick : 0) + size + limits.PACKET_OVERHEAD;
    check(offset <= bytes.length, "a packet is cut short");
    check(tick <= chunk.lastTick, "a packet is past its chunk's last tick");
    check(bytesOnTick <= limits.MAX_PACKET_BYTES, "a tick has over 16 MiB of packets");
    yield { tick, checkpoint: sizeAndFlag % 2 === 1, bytes: bytes.subarray(offset - size, offset) };
  }
}
