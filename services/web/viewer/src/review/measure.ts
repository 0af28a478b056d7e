// Measures a kill, frame by frame, going back from it. It uses only what the killer saw.

import type { Kill } from "../match/event_index.js";
import type { FrameCache, Sample } from "../match/frame_cache.js";
import type { MatchMetadata } from "../match/match.js";
import { Bodies, type Body, type BodySources } from "../space/bodies.js";
import {
  angleBetween,
  DEGREE,
  directionOf,
  entryInto,
  middleOf,
  subtract,
} from "../space/vector.js";
import { aimOf, type Sight, sightOf, type Walls } from "./sight.js";

export const LOOK_BACK_SECONDS = 5;

/** One frame's measurements. What could not be measured is undefined. */
export interface Reading {
  readonly tick: number;
  readonly killer?: Body;
  /** As the killer saw them. */
  readonly victim?: Body;
  /** How many ticks earlier that was. */
  readonly lag: number;
  /** In degrees, from the killer's aim to the middle of the victim's box. */
  readonly aimError?: number;
  readonly isAimOnBody?: boolean;
  /** In degrees a second, since the frame before. */
  readonly turnSpeed?: number;
  readonly sight?: Sight;
}

/** What kept the measurements from going further back. */
export type Limit = "look-back" | "recording" | "round" | "gap" | "damage";

export interface Measurements {
  /** Latest first, so the first is the kill's. There are none if that cannot be read. */
  readonly readings: readonly Reading[];
  readonly limit: Limit;
}

export interface MeasureOptions extends BodySources {
  readonly metadata: MatchMetadata;
  /** Undefined if there is no level. */
  readonly walls?: Walls;
  readonly fov: number;
}

/** A job that yields whether it is waiting for data, so that its caller can keep the page alive. */
export type Job<Result> = Generator<"working" | "waiting", Result>;

export function* measure(kill: Kill, options: MeasureOptions): Job<Measurements> {
  const { frameCache } = options;
  const bodies = new Bodies(options);
  const { from, limit } = lookBack(kill, options);
  const readings: Reading[] = [];
  for (let tick = kill.tick; tick >= from;) {
    const sample = yield* load(frameCache, tick);
    if (!sample) return { readings, limit: "damage" };
    const { frame } = sample;
    if (frame.tick < from) break;
    const previous = frame.tick > from ? yield* load(frameCache, frame.tick - 1) : undefined;
    const now = { ...sample, tick: frame.tick };
    const killer = aliveUnlessRecorded(bodies.player(kill.killer, now));
    const lag = Math.max(0, killer?.actor.viewLag ?? 0);
    const seen = isLost(now.tick - lag, options)
      ? undefined
      : yield* load(frameCache, now.tick - lag);
    const victim = seen && bodies.player(kill.victim, seen);
    readings.push({
      tick: now.tick,
      killer,
      victim,
      lag,
      turnSpeed: killer && previous && turnSpeed(killer, now, previous, bodies, options.tickRate),
      ...(killer && victim && compare(killer, victim, options)),
    });
    tick = frame.tick - 1;
    yield "working";
  }
  return { readings, limit };
}

/** Returns undefined if the tick was not recorded, or is damaged. */
export function* load(frameCache: FrameCache, tick: number): Job<Sample | undefined> {
  for (;;) {
    const sample = frameCache.at(tick);
    if (sample !== "loading") return sample instanceof Error ? undefined : sample;
    yield "waiting";
  }
}

/** Whether a tick, which may be fractional, touches a gap or comes before the recording. */
function isLost(tick: number, { metadata: { ticks, gaps } }: MeasureOptions): boolean {
  const isInGap = gaps.some(({ from, to }) => Math.ceil(tick) >= from && Math.floor(tick) <= to);
  return isInGap || tick < (ticks?.from ?? 0);
}

/** With no health, being dead is a guess, which must not keep a killer from being measured. */
function aliveUnlessRecorded(body: Body | undefined): Body | undefined {
  return body && body.actor.health === undefined ? { ...body, dead: false } : body;
}

function lookBack(kill: Kill, { metadata, eventIndex, tickRate }: MeasureOptions) {
  const starts: { from: number; limit: Limit }[] = [
    { from: kill.tick - Math.round(LOOK_BACK_SECONDS * tickRate), limit: "look-back" },
    { from: metadata.ticks?.from ?? 0, limit: "recording" },
  ];
  if (kill.segmentsBefore > 0) {
    starts.push({ from: eventIndex.segments[kill.segmentsBefore - 1].tick, limit: "round" });
  }
  for (const gap of metadata.gaps) {
    if (gap.from <= kill.tick) starts.push({ from: gap.to + 1, limit: "gap" });
  }
  return starts.reduce((latest, start) => (start.from > latest.from ? start : latest));
}

/** A respawn or a teleport sets the view, which is no turn of the player's. */
function turnSpeed(killer: Body, now: Sample, previous: Sample, bodies: Bodies, tickRate: number) {
  const then = { ...previous, tick: previous.frame.tick };
  const before = bodies.player(killer.actor.player, then);
  if (killer.yaw === undefined || before?.yaw === undefined || killer.dead) return undefined;
  if (!bodies.isContinuous(before, killer)) return undefined;
  const from = directionOf({ yaw: before.yaw, pitch: before.pitch ?? 0 });
  const to = directionOf({ yaw: killer.yaw, pitch: killer.pitch ?? 0 });
  return ((angleBetween(from, to) / DEGREE) * tickRate) / (now.tick - then.tick);
}

function compare(killer: Body, victim: Body, { walls, fov }: MeasureOptions): Partial<Reading> {
  if (killer.dead || victim.dead) return {};
  const sight = walls && sightOf(killer, victim, walls, fov);
  const aim = aimOf(killer, victim);
  if (!aim) return { sight };
  const direction = directionOf(aim);
  return {
    sight,
    aimError: angleBetween(direction, subtract(middleOf(victim.box), killer.eye)) / DEGREE,
    isAimOnBody: entryInto(victim.box, killer.eye, direction) !== undefined,
  };
}
