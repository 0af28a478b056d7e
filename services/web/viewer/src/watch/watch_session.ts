import type { EntityId } from "@reel/decoder";

import type { Address, Moment } from "../address.js";
import { ActorReader } from "../match/actor_reader.js";
import { EventIndex, type Kill } from "../match/event_index.js";
import { FrameCache, type Sample } from "../match/frame_cache.js";
import type { Match } from "../match/match.js";
import { Playhead } from "../match/playhead.js";
import { Roster } from "../match/roster.js";
import { type Clip, killCamOf, subjectOf } from "./clips.js";
import { formatKillId, type KillId, parseKillId } from "./kill_id.js";
import { seekTargetOf } from "./seek_target.js";
import { ViewSettings } from "./view_settings.js";

/** The state of one user watching one match. Every part of the page reads it on every frame. */
export class WatchSession {
  readonly frameCache: FrameCache;
  readonly playhead: Playhead;
  readonly view = new ViewSettings();
  /** It is for the schema of the frame on the screen, and is replaced when that changes. */
  actorReader: ActorReader;
  eventIndex: EventIndex;
  roster: Roster;

  /** The id of the player whom the camera follows. */
  followed?: string;
  /** The entity whose fields are shown. */
  inspected?: EntityId;
  /** The kill that the reviewer's panel shows. */
  reviewed?: KillId;
  /** The frames that are on the screen. They stay there while another tick loads. */
  sample?: Sample;
  /** Why the playhead's tick is not on the screen, or undefined if it is. */
  frameStatus?: "loading" | Error = "loading";
  /**
   * A moment that the URL asked for and that cannot be shown. It is retried until the user moves.
   */
  pendingSeek?: { readonly moment: Moment; readonly problem: string; readonly parkedAt: number };

  #lastClip?: Clip;
  #followedBeforeClip?: string;
  #pendingStep?: { tick: number; direction: 1 | -1 };

  constructor(
    readonly match: Match,
    /** The part of the address that names the match. */
    readonly matchAddress: Address,
  ) {
    this.actorReader = new ActorReader(match.header, match.header.axes);
    this.frameCache = new FrameCache(match);
    this.playhead = new Playhead(match);
    this.eventIndex = new EventIndex(match.metadata.events, match.header.tickRate);
    this.roster = new Roster(match.metadata.roster, this.eventIndex.kills);
  }

  advance(seconds: number): void {
    const { match, playhead, frameCache } = this;
    this.#readMetadata();
    this.#retryPendingSeek();
    this.#finishStep();
    const frameReady = this.frameStatus !== "loading";
    playhead.advance(seconds, frameReady);
    match.setPlayhead?.(playhead.tick);
    const sample = frameCache.at(playhead.tick);
    if (sample === "loading" || sample instanceof Error) {
      this.frameStatus = sample;
    } else {
      this.#show(sample);
    }
    if (playhead.playing && sample !== "loading") {
      frameCache.decodeAhead(playhead.tick, playhead.speed);
    }
  }

  #show(sample: Sample): void {
    this.frameStatus = undefined;
    this.sample = sample;
    const { schema } = sample.frame;
    if (schema !== this.actorReader.schema) {
      this.actorReader = new ActorReader(schema, this.match.header.axes);
    }
  }

  #readMetadata(): void {
    const { events, roster } = this.match.metadata;
    const hasNewEvents = this.eventIndex.events !== events;
    if (hasNewEvents) this.eventIndex = new EventIndex(events, this.match.header.tickRate);
    if (hasNewEvents || this.roster.entries !== roster) {
      this.roster = new Roster(roster, this.eventIndex.kills);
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
    const wholeTick = direction === 1 ? Math.floor(playhead.tick) : Math.ceil(playhead.tick);
    playhead.seek(wholeTick + direction);
    this.#pendingStep = { tick: playhead.tick, direction };
    this.#finishStep();
  }

  /**
   * Moves on to a tick that has a frame. Not all do, and that is known only once the window loads.
   */
  #finishStep(): void {
    if (this.#pendingStep?.tick === this.playhead.tick) {
      const tick = this.frameCache.nearestFrameTick(
        this.#pendingStep.tick,
        this.#pendingStep.direction,
      );
      if (tick === undefined) return;
      this.playhead.seek(tick);
    }
    this.#pendingStep = undefined;
  }

  killCam(kill: Kill): Clip {
    return killCamOf(kill, this.eventIndex, this.match.metadata);
  }

  /** The clip that the playhead is in, if any. */
  get clip(): Clip | undefined {
    return this.playhead.clip && this.#lastClip;
  }

  /** The highlight or the kill that the current clip shows, if any. */
  get clipSubject(): Clip["subject"] {
    return this.clip && subjectOf(this.clip, this.eventIndex, this.match.metadata);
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

  /** Opens the reviewer's panel, and stops on the kill with its killer followed. */
  review(kill: Kill): void {
    this.reviewed = kill;
    this.followed = kill.killer || kill.victim;
    this.playhead.forgetClip();
    this.playhead.seek(kill.tick);
    this.playhead.pause();
  }

  goTo(address: Address): void {
    this.view.read(address);
    this.followed = address.follow ?? this.match.metadata.subject;
    this.reviewed = parseKillId(address.kill ?? "");
    const timeOfKill = this.reviewed && this.#timeOf(this.reviewed.tick);
    this.#seekTo({ ...address, t: address.t ?? timeOfKill });
  }

  /** A time with no end opens paused, since it is that exact moment that was shared. */
  #seekTo(moment: Moment): void {
    const { playhead, match } = this;
    const { tick, end, problem } = seekTargetOf(moment, match);
    playhead.forgetClip();
    playhead.seek(tick);
    playhead.pause();
    this.pendingSeek =
      problem === undefined ? undefined : { moment, problem, parkedAt: playhead.tick };
    if (this.pendingSeek) return;
    if (end !== undefined) {
      this.playClip({
        ticks: { from: tick, to: end },
        player: this.followed,
        victim: moment.victim,
      });
      playhead.bookmark = undefined; // Someone who came by a link has nowhere to go back to.
    } else if (moment.t === undefined) {
      playhead.playing = true;
      if (match.metadata.state === "live") playhead.goToEnd();
    }
  }

  #retryPendingSeek(): void {
    const { pendingSeek, playhead } = this;
    if (!pendingSeek) return;
    if (playhead.playing || playhead.tick !== pendingSeek.parkedAt) {
      this.pendingSeek = undefined;
      return;
    }
    const { problem } = seekTargetOf(pendingSeek.moment, this.match);
    const hasJustBegun = playhead.tick < playhead.range.from;
    if (problem !== pendingSeek.problem || hasJustBegun) this.#seekTo(pendingSeek.moment);
  }

  /**
   * The address for the address bar. At the live edge it has no time, so that a reload stays live.
   */
  get address(): Address {
    const { permalink } = this;
    return this.playhead.live ? { ...permalink, t: undefined } : permalink;
  }

  /** The address of the clip that is playing, or else of the current tick, as it is being viewed. */
  get permalink(): Address {
    const kill = this.reviewed && formatKillId(this.reviewed);
    return { ...this.#momentAddress, ...this.view.address, kill };
  }

  get #momentAddress(): Address {
    const { clip, pendingSeek, followed } = this;
    const { tick, playing } = this.playhead;
    if (pendingSeek) return { ...pendingSeek.moment, ...this.matchAddress, follow: followed };
    if (clip && (playing || tick === clip.ticks.to)) {
      return this.addressOf({ ...clip, player: followed });
    }
    return { ...this.matchAddress, t: this.#timeOf(tick), follow: followed };
  }

  addressOf({ ticks, player, victim }: Clip): Address {
    const t = this.#timeOf(ticks.from);
    const to = this.#timeOf(ticks.to);
    return { ...this.matchAddress, t, to, follow: player, victim };
  }

  /** Formats a tick as seconds, with just enough digits to identify it. */
  #timeOf(tick: number): string {
    const digits = Math.max(0, Math.ceil(Math.log10(1.01 * this.match.header.tickRate)));
    return String(Number(this.secondsAt(Math.floor(tick)).toFixed(digits)));
  }
}
