import type { TickRange } from "@reel/decoder";

import { clamp } from "../numbers.js";
import type { Match } from "./match.js";

export const SPEEDS = [0.1, 0.25, 0.5, 1, 1.5, 2, 4, 8];

/** Further than this behind the live edge it jumps, and nearer it only runs a little faster. */
const CATCH_UP_SECONDS = 2;
/** A shorter wait at the live edge is only jitter. */
const STALL_SECONDS = 1.5;

interface Bookmark {
  readonly tick: number;
  readonly playing: boolean;
  readonly live: boolean;
}

/** Where in a match we are, and how that moves with time. */
export class Playhead {
  tick = 0;
  playing = false;
  speed = 1;
  /** Whether it keeps to a live match's edge. */
  live = false;
  /** It stops at the end of this. */
  clip?: TickRange;
  /** Where it was before a clip. Playing on past the clip keeps this, and seeking away does not. */
  bookmark?: Bookmark;

  #secondsHeld = 0;
  /** Whether it stopped only because an abandoned match had no more. */
  #ranOut = false;

  constructor(private readonly match: Pick<Match, "header" | "facts" | "liveLagSeconds">) {}

  get range(): TickRange {
    return this.match.facts.ticks ?? { from: 0, to: 0 };
  }

  /** Whether it is playing a live match of which no more is coming. */
  get stalled(): boolean {
    return this.#secondsHeld > STALL_SECONDS + 1 / this.match.header.tickRate;
  }

  seek(tick: number): void {
    this.tick = clamp(tick, this.range.from, this.range.to);
    this.live = false;
    this.#ranOut = false;
    if (!this.clip || tick < this.clip.from || tick > this.clip.to) this.forgetClip();
  }

  play(): void {
    const isAtEnd = !this.#isLive && this.tick >= this.range.to;
    if (isAtEnd) this.seek(this.clip?.from ?? this.range.from);
    else if (this.clip && this.tick >= this.clip.to) this.clip = undefined;
    this.playing = true;
  }

  pause(): void {
    this.playing = false;
    this.live = false;
    this.#ranOut = false;
  }

  playClip(clip: TickRange): void {
    const { tick, playing, live } = this;
    const bookmark = this.clip ? this.bookmark : { tick, playing, live };
    this.seek(clip.from);
    this.clip = clip;
    this.bookmark = bookmark;
    this.playing = true;
  }

  /** Returns to the bookmark, if there is one. */
  leaveClip(): void {
    const { bookmark } = this;
    this.forgetClip();
    if (!bookmark) return;
    this.seek(bookmark.tick);
    this.playing = bookmark.playing;
    if (bookmark.live) this.goToEnd();
  }

  forgetClip(): void {
    this.clip = undefined;
    this.bookmark = undefined;
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.live &&= speed === 1;
  }

  /** To the live edge, or to the end of a match that is over. */
  goToEnd(): void {
    this.forgetClip();
    this.seek(this.#isLive ? this.#edge : this.range.to);
    if (this.#isLive) this.#joinLive();
  }

  /** `ready` says whether the tick that it is on has been shown. If not, it waits for that. */
  advance(seconds: number, ready: boolean): void {
    if (this.#ranOut && this.tick < this.range.to) this.#resume();
    this.live &&= this.#isLive;
    const farBehind = this.#secondsBehind > CATCH_UP_SECONDS + this.match.liveLagSeconds;
    if (this.live && farBehind) this.tick = this.#edge;

    const before = this.tick;
    if (this.playing && ready) this.#move(seconds);
    const isHeld = this.#isLive && this.playing && this.tick === before;
    this.#secondsHeld = isHeld ? this.#secondsHeld + seconds : 0;
  }

  #move(seconds: number): void {
    const rate = this.live ? 1 + clamp(this.#secondsBehind / 4, -0.1, 0.25) : this.speed;
    const tick = this.tick + seconds * rate * this.match.header.tickRate;
    const gap = this.match.facts.gaps.find(({ from, to }) => tick >= from && tick <= to);
    const end = Math.min(this.clip?.to ?? Infinity, this.range.to);
    this.tick = clamp(gap ? gap.to + 1 : tick, this.range.from, end);
    if (this.tick < end) return;
    if (!this.#isLive || this.tick === this.clip?.to) {
      this.playing = false;
      this.#ranOut = !this.clip && this.match.facts.state === "abandoned";
    } else if (!this.clip) {
      this.#joinLive();
    }
  }

  #resume(): void {
    this.#ranOut = false;
    this.playing = true;
    if (this.#isLive) this.#joinLive();
  }

  #joinLive(): void {
    this.playing = true;
    this.live = true;
    this.speed = 1;
  }

  get #isLive(): boolean {
    return this.match.facts.state === "live";
  }

  get #edge(): number {
    const lag = this.match.liveLagSeconds * this.match.header.tickRate;
    return Math.max(this.range.from, this.range.to - lag);
  }

  get #secondsBehind(): number {
    return (this.#edge - this.tick) / this.match.header.tickRate;
  }
}
