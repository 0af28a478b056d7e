import { type Frame, FrameDecoder, type Header } from "@reel/decoder";

import { countUpTo } from "../numbers.js";
import type { Match, PackedWindow } from "./match.js";

const MAX_DECODED_WINDOWS = 4;
/** The limit on a window's entities, summed over its frames. */
const MAX_ENTITIES_PER_WINDOW = 10_000_000;
/** Each frame counts as this many more entities, so that empty frames are limited too. */
const FRAME_OVERHEAD_ENTITIES = 10;

// How long one call may spend decoding.
const SEEK_BUDGET_MS = 40;
const AHEAD_BUDGET_MS = 2;
const BEHIND_BUDGET_MS = 10;

// How much of the match to decode on each side of the playhead.
const AHEAD_SECONDS = 3;
const BEHIND_SECONDS = 5;

/** The frames on either side of a tick, which may be fractional. */
export interface Sample {
  readonly tick: number;
  readonly frame: Frame;
  readonly next?: Frame;
}

/**
 * The decoded frames around the playhead. Each call decodes only a little, so drawing stays
 * smooth.
 */
export class FrameCache {
  /** Keyed by first tick, with the most recently used last. */
  readonly #windows = new Map<number, DecodedWindow>();

  constructor(private readonly match: Match) {}

  /** Returns "loading" if the caller should try again, or an error if the tick cannot be shown. */
  at(tick: number): Sample | "loading" | Error {
    const index = this.#indexAt(tick);
    const window = this.#loadWindow(index);
    const isDecoded = window?.decodePast(tick, performance.now() + SEEK_BUDGET_MS);
    if (!window || !isDecoded) return "loading";
    const isPastLastFrame = tick >= (window.frames.at(-1)?.tick ?? -1);
    if (isPastLastFrame && window.damage) return window.damage;
    return this.peek(tick) ?? new Error("nothing was recorded here");
  }

  /** Decodes some of the frames that will be played next. */
  decodeAhead(tick: number, speed: number): void {
    const ahead = tick + AHEAD_SECONDS * speed * this.match.header.tickRate;
    const deadline = performance.now() + AHEAD_BUDGET_MS * Math.max(1, speed / 2);
    const index = this.#indexAt(tick);
    const ready = this.#loadWindow(index)?.decodePast(ahead, deadline);
    if (ready && this.#indexAt(ahead) > index) {
      this.#loadWindow(index + 1)?.decodePast(ahead, deadline);
    }
  }

  /** Decodes some of the frames that lead up to `tick`. Returns whether they are all decoded. */
  decodeBehind(tick: number): boolean {
    const index = this.#indexAt(tick);
    if (this.#indexAt(tick - BEHIND_SECONDS * this.match.header.tickRate) === index) return true;
    const deadline = performance.now() + BEHIND_BUDGET_MS;
    return this.#loadWindow(index - 1)?.decodePast(tick, deadline) ?? true;
  }

  /**
   * Like `at`, but it decodes nothing. For a tick before the match, it returns the match's start.
   */
  peek(wanted: number): Sample | undefined {
    const tick = Math.max(wanted, this.match.metadata.ticks?.from ?? 0);
    const index = this.#indexAt(tick);
    const frames = this.#cachedWindow(index)?.frames ?? [];
    const count = countUpTo(frames, tick, tickOf);
    if (count === 0) return undefined;
    const next = frames.at(count) ?? this.#cachedWindow(index + 1)?.frames.at(0);
    return { tick, frame: frames[count - 1], next };
  }

  /**
   * Returns the tick of the nearest frame at or beyond `tick` in `direction`, or undefined while
   * it loads.
   */
  nearestFrameTick(tick: number, direction: 1 | -1): number | undefined {
    const sample = this.at(tick);
    if (sample === "loading") return undefined;
    if (sample instanceof Error) return tick;
    if (direction === -1 || sample.frame.tick === tick) return sample.frame.tick;
    return sample.next?.tick ?? this.match.metadata.windows.at(this.#indexAt(tick) + 1) ?? tick;
  }

  #indexAt(tick: number): number {
    return Math.max(0, countUpTo(this.match.metadata.windows, tick, (first) => first) - 1);
  }

  #cachedWindow(index: number): DecodedWindow | undefined {
    return this.#windows.get(this.match.metadata.windows[index]);
  }

  #loadWindow(index: number): DecodedWindow | undefined {
    const tick = this.match.metadata.windows.at(index);
    if (tick === undefined) return undefined;
    const packed = this.match.window(tick);
    const known = this.#windows.get(tick);
    const window = known?.packed === packed ? known : new DecodedWindow(this.match.header, packed);
    this.#windows.delete(tick);
    this.#windows.set(tick, window);
    for (const oldest of this.#windows.keys()) {
      if (this.#windows.size > MAX_DECODED_WINDOWS) this.#windows.delete(oldest);
    }
    return window;
  }
}

function tickOf(frame: Frame): number {
  return frame.tick;
}

class DecodedWindow {
  readonly frames: Frame[] = [];

  readonly #decoder: FrameDecoder;
  #runsAdded = 0;
  #entities = 0;
  #tooLarge?: Error;

  constructor(
    header: Header,
    readonly packed: PackedWindow,
  ) {
    this.#decoder = new FrameDecoder(header);
  }

  get damage(): Error | undefined {
    return this.#tooLarge ?? this.packed.damage.at(0) ?? this.#decoder.damage.at(0);
  }

  /**
   * Decodes until a frame is later than `tick`, or until `deadline`. Returns whether everything
   * that is needed to show `tick` has been decoded, or all that ever will be.
   */
  decodePast(tick: number, deadline: number): boolean {
    const { frames, packed } = this;
    const lastTick = () => frames.at(-1)?.tick ?? -1;
    if (lastTick() > tick || this.#tooLarge) return true;
    for (; this.#runsAdded < packed.runs.length; this.#runsAdded++) {
      this.#decoder.add(packed.runs[this.#runsAdded]);
    }
    for (const frame of this.#decoder.frames()) {
      frames.push(frame);
      this.#entities += FRAME_OVERHEAD_ENTITIES + frame.entities.size;
      if (this.#entities > MAX_ENTITIES_PER_WINDOW) {
        this.#tooLarge = new Error("this window holds too much to show in a browser");
      }
      if (frame.tick > tick || this.#tooLarge) return true;
      if (performance.now() > deadline) return false;
    }
    return packed.complete || lastTick() >= tick;
  }
}
