import type { TickRange } from "@reel/decoder";

import { clamp } from "../numbers.js";
import type { Match } from "./match.js";

export const SPEEDS = [0.1, 0.25, 0.5, 1, 1.5, 2, 4, 8];

/** Live playback jumps to the edge when it is further behind than this. Otherwise it speeds up. */
const CATCH_UP_SECONDS = 2;
/** Live playback adjusts its speed to close the distance to the edge in about this time. */
const DRIFT_CORRECTION_SECONDS = 4;
const MAX_LIVE_SLOWDOWN = 0.1;
const MAX_LIVE_SPEEDUP = 0.25;
/** A wait at the live edge that is shorter than this is jitter, and does not count as a stall. */
const STALL_SECONDS = 1.5;

interface Bookmark {
  readonly tick: number;
  readonly playing: boolean;
  readonly live: boolean;
}

/** The playback position in a match, and the rules for how it moves with time. */
export class Playhead {
  /** It may be fractional. */
  tick = 0;
  playing = false;
  speed = 1;
  /** Whether playback is following the edge of a live match. */
  live = false;
  /** The clip that is playing. Playback stops at its end. */
  clip?: TickRange;
  /**
   * The state from before a clip. Playing on past the clip keeps it, and seeking away clears it.
   */
  bookmark?: Bookmark;

  #secondsStalled = 0;
  /** Whether playback stopped only because it reached the end of an abandoned match. */
  #awaitingRecorder = false;

  constructor(private readonly match: Pick<Match, "header" | "metadata" | "liveLagSeconds">) {}

  get range(): TickRange {
    return this.match.metadata.ticks ?? { from: 0, to: 0 };
  }

  /** Whether playback of a live match has been waiting for data long enough to tell the user. */
  get stalled(): boolean {
    return this.#secondsStalled > STALL_SECONDS + 1 / this.match.header.tickRate;
  }

  seek(tick: number): void {
    this.tick = clamp(tick, this.range.from, this.range.to);
    this.live = false;
    this.#awaitingRecorder = false;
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
    this.#awaitingRecorder = false;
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
    if (speed !== 1) this.live = false;
  }

  /** Goes to the live edge, or to the end of a match that is over. */
  goToEnd(): void {
    this.forgetClip();
    this.seek(this.#isLive ? this.#liveEdge : this.range.to);
    if (this.#isLive) this.#joinLive();
  }

  /** Moves on by `seconds` of real time. It waits while the current tick's frame is not ready. */
  advance(seconds: number, frameReady: boolean): void {
    if (this.#awaitingRecorder && this.tick < this.range.to) this.#resume();
    if (!this.#isLive) this.live = false;
    const farBehind = this.#secondsBehind > CATCH_UP_SECONDS + this.match.liveLagSeconds;
    if (this.live && farBehind) this.tick = this.#liveEdge;

    const before = this.tick;
    if (this.playing && frameReady) this.#move(seconds);
    const isStalled = this.#isLive && this.playing && this.tick === before;
    this.#secondsStalled = isStalled ? this.#secondsStalled + seconds : 0;
  }

  #move(seconds: number): void {
    const rate = this.live ? this.#liveSpeed : this.speed;
    const tick = this.tick + seconds * rate * this.match.header.tickRate;
    const gap = this.match.metadata.gaps.find(({ from, to }) => tick >= from && tick <= to);
    const end = Math.min(this.clip?.to ?? Infinity, this.range.to);
    this.tick = clamp(gap ? gap.to + 1 : tick, this.range.from, end);
    if (this.tick < end) return;
    if (!this.#isLive || this.tick === this.clip?.to) {
      this.playing = false;
      this.#awaitingRecorder = !this.clip && this.match.metadata.state === "abandoned";
    } else if (!this.clip) {
      this.#joinLive();
    }
  }

  #resume(): void {
    this.#awaitingRecorder = false;
    this.playing = true;
    if (this.#isLive) this.#joinLive();
  }

  #joinLive(): void {
    this.playing = true;
    this.live = true;
    this.speed = 1;
  }

  get #liveSpeed(): number {
    const correction = this.#secondsBehind / DRIFT_CORRECTION_SECONDS;
    return 1 + clamp(correction, -MAX_LIVE_SLOWDOWN, MAX_LIVE_SPEEDUP);
  }

  get #isLive(): boolean {
    return this.match.metadata.state === "live";
  }

  get #liveEdge(): number {
    const lag = this.match.liveLagSeconds * this.match.header.tickRate;
    return Math.max(this.range.from, this.range.to - lag);
  }

  get #secondsBehind(): number {
    return (this.#liveEdge - this.tick) / this.match.header.tickRate;
  }
}
