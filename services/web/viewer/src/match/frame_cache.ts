import { type Frame, FrameDecoder, type Header } from "@reel/decoder";

import { countThrough } from "../numbers.js";
import type { Match, PackedWindow } from "./match.js";

const MOST_WINDOWS_DECODED = 4;
const MOST_ENTITIES_IN_WINDOW = 10_000_000; // Summed over its frames.
const SEEK_MS = 40;
const AHEAD_MS = 2;
const AHEAD_SECONDS = 3;
const BEHIND_SECONDS = 5;

/** The frames on either side of a tick, which may be fractional. */
export interface Sample {
  readonly tick: number;
  readonly frame: Frame;
  readonly next?: Frame;
}

/** The decoded frames around the playhead. It decodes a little at a time, so drawing keeps pace. */
export class Timeline {
  /** The most recently used last. */
  readonly #windows = new Map<number, DecodedWindow>();

  constructor(private readonly match: Match) {}

  /** "loading" means ask again. An error means that the tick cannot be shown. */
  at(tick: number): Sample | "loading" | Error {
    const index = this.#indexAt(tick);
    const window = this.#window(index);
    if (!window?.decodePast(tick, performance.now() + SEEK_MS)) return "loading";
    const isPastLastFrame = tick >= (window.frames.at(-1)?.tick ?? -1);
    if (isPastLastFrame && window.damage) return window.damage;
    return this.peek(tick) ?? new Error("nothing was recorded here");
  }

  /** Spends a moment on what will be played next. */
  prepare(tick: number, speed: number): void {
    const ahead = tick + AHEAD_SECONDS * speed * this.match.header.tickRate;
    const deadline = performance.now() + AHEAD_MS * Math.max(1, speed / 2);
    const index = this.#indexAt(tick);
    const ready = this.#window(index)?.decodePast(ahead, deadline);
    if (ready && this.#indexAt(ahead) > index) this.#window(index + 1)?.decodePast(ahead, deadline);
  }

  /** Spends a moment on the ticks that led up to one. Says whether they are all decoded. */
  recall(tick: number): boolean {
    const index = this.#indexAt(tick);
    if (this.#indexAt(tick - BEHIND_SECONDS * this.match.header.tickRate) === index) return true;
    const deadline = performance.now() + SEEK_MS / 4;
    return this.#window(index - 1)?.decodePast(tick, deadline) ?? true;
  }

  /** Like `at`, but only from what happens to be decoded. Before the match, it gives its start. */
  peek(wanted: number): Sample | undefined {
    const tick = Math.max(wanted, this.match.facts.ticks?.from ?? 0);
    const index = this.#indexAt(tick);
    const frames = this.#decoded(index)?.frames ?? [];
    const count = countThrough(frames, tick, tickOf);
    if (count === 0) return undefined;
    const next = frames.at(count) ?? this.#decoded(index + 1)?.frames.at(0);
    return { tick, frame: frames[count - 1], next };
  }

  /** The tick of the first frame from this one on, going either way. Undefined while it loads. */
  frameFrom(tick: number, direction: 1 | -1): number | undefined {
    const sample = this.at(tick);
    if (sample === "loading") return undefined;
    if (sample instanceof Error) return tick;
    if (direction === -1 || sample.frame.tick === tick) return sample.frame.tick;
    return sample.next?.tick ?? this.match.facts.windows.at(this.#indexAt(tick) + 1) ?? tick;
  }

  #indexAt(tick: number): number {
    return Math.max(0, countThrough(this.match.facts.windows, tick, (first) => first) - 1);
  }

  #decoded(index: number): DecodedWindow | undefined {
    return this.#windows.get(this.match.facts.windows[index]);
  }

  #window(index: number): DecodedWindow | undefined {
    const tick = this.match.facts.windows.at(index);
    if (tick === undefined) return undefined;
    const packed = this.match.window(tick);
    const known = this.#windows.get(tick);
    const window = known?.packed === packed ? known : new DecodedWindow(this.match.header, packed);
    this.#windows.delete(tick);
    this.#windows.set(tick, window);
    for (const oldest of this.#windows.keys()) {
      if (this.#windows.size > MOST_WINDOWS_DECODED) this.#windows.delete(oldest);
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

  /** Says whether it now has all that it will ever have for a tick. */
  decodePast(tick: number, deadline: number): boolean {
    const { frames, packed } = this;
    const last = () => frames.at(-1)?.tick ?? -1;
    if (last() > tick || this.#tooLarge) return true;
    while (this.#runsAdded < packed.runs.length) this.#decoder.add(packed.runs[this.#runsAdded++]);
    for (const frame of this.#decoder.frames()) {
      frames.push(frame);
      this.#entities += 10 + frame.entities.size;
      if (this.#entities > MOST_ENTITIES_IN_WINDOW) {
        this.#tooLarge = new Error("this window holds too much to show in a browser");
      }
      if (frame.tick > tick || this.#tooLarge) return true;
      if (performance.now() > deadline) return false;
    }
    return packed.complete || last() >= tick;
  }
}
