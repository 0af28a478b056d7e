// What there is to draw at a tick. It follows from the frames alone, so a moment looks the same
// whether it was played to, sought or linked to.

import type { Frame, MatchEvent } from "@reel/decoder";

import type { Actor, Cast, Point } from "../match/cast.js";
import { killerOf, type Story } from "../match/story.js";
import type { Sample, Timeline } from "../match/timeline.js";
import { lerp } from "../numbers.js";
import { apart } from "./area.js";

const TRAIL_SECONDS = 1.2;
const TRAIL_POINTS = 15;
const THING_TRAIL_POINTS = 3;
const MOST_THINGS = 5000;
export const KILL_SECONDS = 4;

export interface Figure {
  readonly actor: Actor;
  readonly place: Point;
  readonly facing?: number;
  /** Where it has just been, the latest first. It is empty for what keeps still. */
  readonly trail: readonly Point[];
  readonly dead: boolean;
  /** From 1, down to 0 for a player who has dropped out of the recording. */
  readonly presence: number;
}

export interface Kill {
  readonly event: MatchEvent;
  readonly seconds: number;
  /** As they were then, if they were to be seen. */
  readonly killer?: Actor;
  readonly victim?: Actor;
}

export interface Scene {
  readonly players: readonly Figure[];
  readonly things: readonly Figure[];
  readonly kills: readonly Kill[];
}

export class Stager {
  constructor(
    private readonly cast: Cast,
    private readonly timeline: Timeline,
    private readonly tickRate: number,
  ) {}

  /** A move of more than `leap` metres is a respawn, and is neither blended nor trailed. */
  sceneAt(sample: Sample, story: Story, leap: number): Scene {
    const kills = story
      .killsBetween(sample.tick - KILL_SECONDS * this.tickRate, sample.tick)
      .map((event) => this.#kill(event, sample.tick));
    const past = this.#past(sample.tick);
    const players: Figure[] = [];
    const things: Figure[] = [];
    for (const entity of sample.frame.entities.values()) {
      const actor = this.cast.of(entity);
      if (!actor.place || (!actor.player && things.length >= MOST_THINGS)) continue;
      const { place, facing } = this.#blend(actor, actor.place, sample, leap);
      const trail = this.#trail(
        actor,
        actor.player ? past : past.slice(0, THING_TRAIL_POINTS),
        leap,
      );
      const dead = actor.player !== "" && isDead(actor, kills, leap);
      (actor.player ? players : things).push({ actor, place, facing, trail, dead, presence: 1 });
    }
    return { players: [...this.#departed(players, past, sample.tick), ...players], things, kills };
  }

  /** Recent frames, the latest first. They are on fixed ticks, so that trails do not shimmer. */
  #past(tick: number): Frame[] {
    const stride = Math.max(1, Math.round((TRAIL_SECONDS * this.tickRate) / TRAIL_POINTS));
    const latest = Math.floor(tick / stride) * stride;
    const frames: Frame[] = [];
    for (let then = latest; then > tick - TRAIL_SECONDS * this.tickRate; then -= stride) {
      const frame = this.timeline.peek(then);
      if (!frame) break;
      frames.push(frame);
    }
    return frames;
  }

  #blend(actor: Actor, place: Point, { tick, frame, next }: Sample, leap: number) {
    const after = next?.born.has(actor.id) ? undefined : this.cast.find(next, actor.id);
    if (!next || !after?.place || !this.cast.glides || !continues(actor, after, leap)) {
      return { place, facing: actor.facing };
    }
    const share = (tick - frame.tick) / (next.tick - frame.tick);
    let { facing } = actor;
    if (facing !== undefined && after.facing !== undefined && !this.cast.sideOn) {
      const turn = after.facing - facing;
      facing += share * Math.atan2(Math.sin(turn), Math.cos(turn));
    }
    const x = lerp(place.x, after.place.x, share);
    return { place: { x, y: lerp(place.y, after.place.y, share) }, facing };
  }

  #trail(actor: Actor, past: readonly Frame[], leap: number): Point[] {
    const trail: Point[] = [];
    let later = actor;
    let moved = false;
    for (const frame of past) {
      const earlier = this.cast.find(frame, actor.id);
      if (!earlier?.place || !later.place || !continues(earlier, later, leap)) break;
      moved ||= apart(earlier.place, later.place) > 0;
      trail.push(earlier.place);
      later = earlier;
    }
    return moved ? trail : [];
  }

  /** A recording of one client's view loses players as they go out of its sight. */
  #departed(present: readonly Figure[], past: readonly Frame[], tick: number): Figure[] {
    const seen = new Set(present.map(({ actor }) => actor.player));
    const departed: Figure[] = [];
    for (const frame of past) {
      const presence = 0.5 * (1 - (tick - frame.tick) / (TRAIL_SECONDS * this.tickRate));
      for (const actor of this.cast.playersIn(frame).values()) {
        const { player, place, facing } = actor;
        if (!place || seen.has(player) || presence <= 0) continue;
        seen.add(player);
        departed.push({ actor, place, facing, trail: [], dead: false, presence });
      }
    }
    return departed;
  }

  #kill(event: MatchEvent, tick: number): Kill {
    // From the tick before, since some games move the dead on the tick that they die.
    const frame = this.timeline.peek(event.tick - 1);
    const players = frame && this.cast.playersIn(frame);
    return {
      event,
      seconds: (tick - event.tick) / this.tickRate,
      killer: players?.get(killerOf(event)),
      victim: players?.get(event.target),
    };
  }
}

function continues(earlier: Actor, later: Actor, leap: number): boolean {
  if (earlier.player !== later.player || earlier.teleports !== later.teleports) return false;
  return !!earlier.place && !!later.place && apart(earlier.place, later.place) <= leap;
}

/** Many games leave the body where it fell, and do not record everyone's health. */
function isDead(actor: Actor, kills: readonly Kill[], leap: number): boolean {
  if (actor.health !== undefined) return actor.health <= 0;
  return kills.some(({ victim }) => victim?.id === actor.id && continues(victim, actor, leap));
}
