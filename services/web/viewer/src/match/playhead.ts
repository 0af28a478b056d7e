import type { TickRange } from "@reel/decoder";

import { clamp } from "../numbers.js";
import type { Match } from "./match.js";

export const SPEEDS = [0.1, 0.25, 0.5, 1, 1.5, 2, 4, 8];

/** Further than this behind the live edge it jumps, and nearer it only runs a little faster. */
const CATCH_UP_SECONDS = 2;

/** Where in a match we are, and how that moves with time. */
export class Playhead {
  tick = 0;
  playing = false;
  speed = 1;
  /** Whether it keeps to a live match's edge. */
  live = false;
  /** It stops at the end of this. */
  clip?: TickRange;

  constructor(private readonly match: Pick<Match, "header" | "facts" | "liveLagSeconds">) {}

  get range(): TickRange {
    return this.match.facts.ticks ?? { from: 0, to: 0 };
  }

  seek(tick: number): void {
    this.tick = clamp(tick, this.range.from, this.range.to);
    this.live = false;
    if (this.clip && (tick < this.clip.from || tick > this.clip.to)) this.clip = undefined;
  }

  play(): void {
    if (this.clip && this.tick >= this.clip.to) this.clip = undefined;
    if (!this.#isLive && this.tick >= this.range.to) this.seek(this.range.from);
    this.playing = true;
  }

  pause(): void {
    this.playing = this.live = false;
  }

  playClip(clip: TickRange): void {
    this.seek(clip.from);
    this.clip = clip;
    this.playing = true;
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.live &&= speed === 1;
  }

  /** To the live edge, or to the end of a match that is over. */
  goToEnd(): void {
    this.seek(this.#isLive ? this.#edge : this.range.to);
    this.clip = undefined;
    if (!this.#isLive) return;
    this.playing = this.live = true;
    this.speed = 1;
  }

  /** `ready` says whether the tick that it is on has been shown. If not, it waits for that. */
  advance(seconds: number, ready: boolean): void {
    const { tickRate } = this.match.header;
    this.live &&= this.#isLive;
    const behind = (this.#edge - this.tick) / tickRate;
    if (this.live && behind > CATCH_UP_SECONDS + this.match.liveLagSeconds) this.tick = this.#edge;
    if (!this.playing || !ready) return;

    const rate = this.live ? 1 + clamp(behind / 4, -0.1, 0.25) : this.speed;
    const tick = this.tick + seconds * rate * tickRate;
    const gap = this.match.facts.gaps.find(({ from, to }) => tick >= from && tick <= to);
    const end = Math.min(this.clip?.to ?? Infinity, this.range.to);
    this.tick = clamp(gap ? gap.to + 1 : tick, this.range.from, end);
    if (this.tick < end) return;
    if (!this.#isLive || this.tick === this.clip?.to) this.playing = false;
    else if (!this.clip) [this.live, this.speed] = [true, 1];
  }

  get #isLive(): boolean {
    return this.match.facts.state === "live";
  }

  get #edge(): number {
    const lag = this.match.liveLagSeconds * this.match.header.tickRate;
    return Math.max(this.range.from, this.range.to - lag);
  }
}
