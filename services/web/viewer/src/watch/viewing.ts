import type { EntityId, MatchEvent, TickRange } from "@reel/decoder";

import type { Address, Moment } from "../address.js";
import { Cast } from "../match/cast.js";
import type { Highlight, Match } from "../match/match.js";
import { Playhead } from "../match/playhead.js";
import { Roster } from "../match/roster.js";
import { killerOf, Story } from "../match/story.js";
import { type Sample, Timeline } from "../match/timeline.js";

/** A range of the match that has a subject: a kill cam, a highlight, or any that a link names. */
export interface Clip {
  readonly ticks: TickRange;
  readonly player?: string;
}

/** One person's watching of one match. Each part of the page reads it, on every frame. */
export class Viewing {
  readonly cast: Cast;
  readonly timeline: Timeline;
  readonly playhead: Playhead;
  story: Story;
  roster: Roster;

  followed?: string;
  inspected?: EntityId;
  /** What is on show. It stays while another tick loads. */
  sample?: Sample;
  /** Why the playhead's tick is not on show. */
  obstacle?: "loading" | Error = "loading";

  /** Where to return to after a clip. */
  #before?: { tick: number; playing: boolean; live: boolean; followed?: string };
  #step?: { tick: number; direction: 1 | -1 };

  constructor(
    readonly match: Match,
    /** The part of the address that names the match. */
    private readonly home: Address,
  ) {
    this.cast = new Cast(match.header);
    this.timeline = new Timeline(match);
    this.playhead = new Playhead(match);
    this.story = new Story(match.facts.events, match.header.tickRate);
    this.roster = new Roster(match.facts.players);
  }

  advance(seconds: number): void {
    const { match, playhead, timeline } = this;
    const { events, players } = match.facts;
    if (this.story.events !== events) this.story = new Story(events, match.header.tickRate);
    if (this.roster.players !== players) this.roster = new Roster(players);

    this.#finishStep();
    playhead.advance(seconds, this.obstacle !== "loading");
    match.playingAt?.(playhead.tick);
    const sample = timeline.at(playhead.tick);
    if (sample === "loading" || sample instanceof Error) {
      this.obstacle = sample;
    } else {
      this.obstacle = undefined;
      this.sample = sample;
    }
    if (playhead.playing && sample !== "loading") timeline.prepare(playhead.tick, playhead.speed);
  }

  secondsAt(tick: number): number {
    return (tick - this.playhead.range.from) / this.match.header.tickRate;
  }

  togglePlay(): void {
    if (this.playhead.playing) this.playhead.pause();
    else this.playhead.play();
  }

  skip(seconds: number): void {
    this.playhead.seek(this.playhead.tick + seconds * this.match.header.tickRate);
  }

  step(direction: 1 | -1): void {
    const { playhead } = this;
    playhead.pause();
    playhead.seek((direction === 1 ? Math.floor : Math.ceil)(playhead.tick) + direction);
    this.#step = { tick: playhead.tick, direction };
    this.#finishStep();
  }

  /** Not every tick has a frame, and which do is known only once their window has loaded. */
  #finishStep(): void {
    if (this.#step?.tick === this.playhead.tick) {
      const tick = this.timeline.frameFrom(this.#step.tick, this.#step.direction);
      if (tick === undefined) return;
      this.playhead.seek(tick);
    }
    this.#step = undefined;
  }

  killCam(kill: MatchEvent): Clip {
    const ticks = this.story.killCam(kill, this.match.facts);
    return { ticks, player: killerOf(kill) || kill.target };
  }

  /** The highlight or the kill that the playing clip is of, if it is of either. */
  clipSubject(): Highlight | MatchEvent | undefined {
    const { clip } = this.playhead;
    if (!clip) return undefined;
    const isIt = ({ from, to }: TickRange) => from === clip.from && to === clip.to;
    const kills = this.story
      .killsBetween(clip.from - 1, clip.to)
      .filter((kill) => isIt(this.killCam(kill).ticks));
    return (
      kills.find((kill) => this.killCam(kill).player === this.followed) ??
      this.match.facts.highlights?.find(({ ticks }) => isIt(ticks)) ??
      kills.at(0)
    );
  }

  playClip({ ticks, player }: Clip): void {
    const { tick, playing, live, clip } = this.playhead;
    if (!clip) this.#before = { tick, playing, live, followed: this.followed };
    this.followed = player;
    this.playhead.playClip(ticks);
  }

  leaveClip(): void {
    const { playhead } = this;
    const before = this.#before;
    if (!playhead.clip) return;
    playhead.clip = undefined;
    if (!before) return;
    this.followed = before.followed;
    playhead.seek(before.tick);
    playhead.playing = before.playing;
    if (before.live) playhead.goToEnd();
  }

  /** A time alone is shown paused, since it is that very moment that was shared. */
  goTo({ t, to, follow }: Moment): void {
    const { playhead, match } = this;
    const tickAt = (seconds = 0) =>
      playhead.range.from + Math.round(seconds * match.header.tickRate);
    this.followed = follow ?? match.facts.subject;
    this.#before = playhead.clip = undefined;
    playhead.seek(tickAt(t));
    playhead.playing = t === undefined;
    if (to !== undefined && tickAt(to) > playhead.tick) {
      playhead.playClip({ from: playhead.tick, to: tickAt(to) });
    } else if (t === undefined && match.facts.state === "live") {
      playhead.goToEnd();
    }
  }

  /** Of what is being watched: the clip, the live edge, or else the tick. */
  get address(): Address {
    const { clip, live, tick, playing } = this.playhead;
    if (clip && (playing || tick === clip.to))
      return this.addressOf({ ticks: clip, player: this.followed });
    return { ...this.home, t: live ? undefined : this.#timeOf(tick), follow: this.followed };
  }

  addressOf({ ticks, player }: Clip): Address {
    return {
      ...this.home,
      t: this.#timeOf(ticks.from),
      to: this.#timeOf(ticks.to),
      follow: player,
    };
  }

  /** With just enough digits to name the tick. */
  #timeOf(tick: number): number {
    const digits = Math.max(0, Math.ceil(Math.log10(1.01 * this.match.header.tickRate)));
    return Number(this.secondsAt(Math.floor(tick)).toFixed(digits));
  }
}
