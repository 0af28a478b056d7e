import type { EntityId } from "@reel/decoder";

import type { Address, Moment } from "../address.js";
import { Cast } from "../match/actor_reader.js";
import type { Match } from "../match/match.js";
import { Playhead } from "../match/playhead.js";
import { Roster } from "../match/roster.js";
import { type Kill, Story } from "../match/event_index.js";
import { type Sample, Timeline } from "../match/frame_cache.js";
import { type Clip, killCamOf, subjectOf } from "./clips.js";
import { destinationOf } from "./seek_target.js";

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
  /** A moment that an address asked for and that cannot be shown. It lasts until the user moves. */
  unmet?: { readonly moment: Moment; readonly problem: string; readonly parkedAt: number };

  #lastClip?: Clip;
  #followedBeforeClip?: string;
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
    this.roster = new Roster(match.facts.roster, this.story.kills);
  }

  advance(seconds: number): void {
    const { match, playhead, timeline } = this;
    this.#readFacts();
    this.#retryUnmet();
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

  #readFacts(): void {
    const { events, roster } = this.match.facts;
    const hasNewEvents = this.story.events !== events;
    if (hasNewEvents) this.story = new Story(events, this.match.header.tickRate);
    if (hasNewEvents || this.roster.entries !== roster) {
      this.roster = new Roster(roster, this.story.kills);
    }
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

  killCam(kill: Kill): Clip {
    return killCamOf(kill, this.story, this.match.facts);
  }

  /** The one that the playhead is in. */
  get clip(): Clip | undefined {
    return this.playhead.clip && this.#lastClip;
  }

  /** The highlight or the kill that the clip is of, if it is of either. */
  get clipSubject(): Clip["subject"] {
    return this.clip && subjectOf(this.clip, this.story, this.match.facts);
  }

  playClip(clip: Clip): void {
    if (!this.clip) this.#followedBeforeClip = this.followed;
    this.#lastClip = clip;
    this.followed = clip.player;
    this.playhead.playClip(clip.ticks);
  }

  leaveClip(): void {
    if (this.playhead.bookmark) this.followed = this.#followedBeforeClip;
    this.playhead.leaveClip();
  }

  goTo(moment: Moment): void {
    this.followed = moment.follow ?? this.match.facts.subject;
    this.#seekTo(moment);
  }

  /** A time alone is shown paused, since it is that very moment that was shared. */
  #seekTo(moment: Moment): void {
    const { playhead, match } = this;
    const { tick, end, problem } = destinationOf(moment, match);
    playhead.forgetClip();
    playhead.seek(tick);
    playhead.pause();
    this.unmet = problem === undefined ? undefined : { moment, problem, parkedAt: playhead.tick };
    if (this.unmet) return;
    if (end !== undefined) {
      this.playClip({
        ticks: { from: tick, to: end },
        player: this.followed,
        victim: moment.victim,
      });
      playhead.bookmark = undefined; // Someone who came by a link has nowhere to go back to.
    } else if (moment.t === undefined) {
      playhead.playing = true;
      if (match.facts.state === "live") playhead.goToEnd();
    }
  }

  #retryUnmet(): void {
    const { unmet, playhead } = this;
    if (!unmet) return;
    if (playhead.playing || playhead.tick !== unmet.parkedAt) {
      this.unmet = undefined;
      return;
    }
    const { problem } = destinationOf(unmet.moment, this.match);
    const hasJustBegun = playhead.tick < playhead.range.from;
    if (problem !== unmet.problem || hasJustBegun) this.#seekTo(unmet.moment);
  }

  /** For the address bar. At the live edge it has no time, so that a reload stays live. */
  get address(): Address {
    return this.playhead.live ? { ...this.home, follow: this.followed } : this.permalink;
  }

  /** Of the clip that is being watched, or else of the tick. */
  get permalink(): Address {
    const { clip, unmet, followed } = this;
    const { tick, playing } = this.playhead;
    if (unmet) return { ...unmet.moment, ...this.home, follow: followed };
    if (clip && (playing || tick === clip.ticks.to))
      return this.addressOf({ ...clip, player: followed });
    return { ...this.home, t: this.#timeOf(tick), follow: followed };
  }

  addressOf({ ticks, player, victim }: Clip): Address {
    const [t, to] = [this.#timeOf(ticks.from), this.#timeOf(ticks.to)];
    return { ...this.home, t, to, follow: player, victim };
  }

  /** In seconds, with just enough digits to name the tick. */
  #timeOf(tick: number): string {
    const digits = Math.max(0, Math.ceil(Math.log10(1.01 * this.match.header.tickRate)));
    return String(Number(this.secondsAt(Math.floor(tick)).toFixed(digits)));
  }
}
