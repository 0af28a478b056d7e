import { concat } from "./bytes.js";
import { ReelError } from "./error.js";
import type { Chunk } from "./run.js";

/** Joins the parts of split payloads, as long as they come in order. */
export class Joiner {
  #parts: Chunk[] = [];

  /** Gives the whole chunk, under the number of its first part, once its last part has come. */
  join(part: Chunk): Chunk | undefined {
    if (part.partsBefore === 0) this.#parts = [];
    const first = this.#parts.at(0) ?? part;
    const place = this.#parts.length;
    if (part.partsBefore !== place || part.number !== first.number + place) return undefined;
    this.#parts.push(part);
    if (part.partsAfter > 0) return undefined;
    const payload = concat(this.#parts.splice(0).map((each) => each.payload));
    return { ...first, payload };
  }
}

/**
 * Keeps the chunks of one track's windows that can be decoded: it drops those that it has had, and
 * those that follow a missing one in their window.
 */
export class Sequence {
  readonly #joiner = new Joiner();
  #last?: Chunk;
  #broken = false;

  constructor(private readonly report: (damage: ReelError) => void) {}

  accept(chunk: Chunk): Chunk | undefined {
    const last = this.#last;
    if (last?.writer === chunk.writer && chunk.number <= last.number) return undefined;
    if (last && chunk.window < last.window) return undefined;
    this.#last = chunk;

    const sameWindow = last?.writer === chunk.writer && last.window === chunk.window;
    const valid = sameWindow
      ? chunk.number === last.number + 1
      : opensWindow(chunk) && chunk.partsBefore === 0;
    if (!sameWindow) this.#broken = false;
    if (!valid && !this.#broken) {
      this.#broken = true;
      this.report(new ReelError("damaged", `${windowOf(chunk)}: a chunk is missing`));
    }
    return this.#broken ? undefined : this.#joiner.join(chunk);
  }
}

export function opensWindow(chunk: Chunk): boolean {
  return chunk.firstTick === chunk.window;
}

export function windowOf(chunk: Pick<Chunk, "track" | "window">): string {
  const track = chunk.track === 0 ? "" : ` of track ${chunk.track}`;
  return `the window at tick ${chunk.window}${track}`;
}

export function requireCodec(chunk: Chunk, codec: number): void {
  if (chunk.codec === codec) return;
  throw new ReelError("unknown-codec", `it is in codec ${chunk.codec}, which this decoder lacks`);
}
