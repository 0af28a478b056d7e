import { check, located, type ReelError } from "../error.js";
import type { Frame } from "../frame.js";
import { MAX_FRAMES_PER_CHUNK } from "../limits.js";
import type { Header } from "../match.js";
import type { Chunk, Run } from "../run.js";
import { Joiner, opensWindow, requireCodec, Sequence, windowOf } from "../sequence.js";
import { Baselines } from "./baseline.js";
import { RangeDecoder } from "./range_decoder.js";
import { FrameReader, type WindowState } from "./frames.js";

export const STATE_CODEC = 1;
export const GROWN_STATE_CODEC = 3;
const MAX_BASELINES = 4;

interface FrameInWindow {
  readonly frame: Frame;
  readonly window: number;
}

/** Turns one state track's runs into frames. */
export class StateTrack {
  readonly #sequence: Sequence;
  readonly #baselineJoiner = new Joiner();
  /** The newest first. */
  #baselines: Chunk[] = [];
  readonly #queue: { readonly chunk: Chunk; readonly baseline?: Chunk }[] = [];

  /** Absent once the window has proved damaged. */
  #window?: WindowState;
  #reading: Iterator<FrameInWindow> = [].values();
  #next?: FrameInWindow;
  #current?: FrameInWindow;

  constructor(
    private readonly header: Header,
    readonly id: number,
    private readonly report: (damage: ReelError) => void,
  ) {
    this.#sequence = new Sequence(report);
  }

  add(run: Run): void {
    for (const part of run.chunks) {
      const chunk = run.isBaseline ? this.#baselineJoiner.join(part) : this.#sequence.accept(part);
      if (!chunk) continue;
      if (run.isBaseline) {
        this.#baselines = [chunk, ...this.#baselines].slice(0, MAX_BASELINES);
      } else {
        const baseline = this.#baselines.find(
          ({ writer, number }) => writer === chunk.writer && number === chunk.baseline,
        );
        this.#queue.push({ chunk, baseline });
      }
    }
  }

  take(): FrameInWindow | undefined {
    for (;;) {
      const next = this.#reading.next();
      if (!next.done) return next.value;
      const queued = this.#queue.shift();
      if (!queued) return undefined;
      this.#reading = this.#decode(queued.chunk, queued.baseline);
    }
  }

  /** The track's last frame up to a tick, unless the track is empty for that window. */
  advanceTo(tick: number, window: number): Frame | undefined {
    for (;;) {
      this.#next ??= this.take();
      if (!this.#next || this.#next.frame.tick > tick) break;
      this.#current = this.#next;
      this.#next = undefined;
    }
    return this.#current?.window === window ? this.#current.frame : undefined;
  }

  *#decode(chunk: Chunk, baseline?: Chunk): Generator<FrameInWindow, void> {
    try {
      if (opensWindow(chunk)) this.#open(chunk, baseline);
      if (!this.#window) return;
      const reader = new FrameReader(new RangeDecoder(chunk.payload), this.#window);
      for (let tick = chunk.firstTick, count = 1; ; count++) {
        check(count <= MAX_FRAMES_PER_CHUNK, `a chunk has over ${MAX_FRAMES_PER_CHUNK} frames`);
        yield { frame: reader.read(tick), window: chunk.window };
        if (tick === chunk.lastTick) return;
        tick += reader.readGap(chunk.lastTick - tick);
      }
    } catch (error) {
      this.report(located(windowOf(chunk), error));
      this.#window = undefined;
    }
  }

  #open(chunk: Chunk, baseline?: Chunk): void {
    const hasAdditions = chunk.codec === GROWN_STATE_CODEC;
    if (hasAdditions) check(chunk.baseline !== undefined, "it is in codec 3 but names no baseline");
    else requireCodec(chunk, STATE_CODEC);
    check(chunk.baseline === undefined || baseline !== undefined, "its baseline is missing");
    const packed = baseline && { payload: baseline.payload, hasAdditions };
    this.#window = Baselines.of(this.header).startWindow(packed);
  }
}
