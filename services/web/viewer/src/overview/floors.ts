// Chooses the floor that the overview shows.

import type { Level } from "../level/level.js";
import type { Actor } from "../match/actor_reader.js";
import type { Sample } from "../match/frame_cache.js";
import { countUpTo } from "../numbers.js";
import { raised } from "../space/vector.js";
import type { WatchSession } from "../watch/watch_session.js";

/** A player who is no higher than this above the ground has jumped, and is still on its floor. */
const JUMP_METRES = 1.6;
/** On stairs the cut rises in steps of this height, so that the plan is not drawn for every frame. */
const STEP_METRES = 0.5;
/** A player is on another floor if they stand this far above or below the one that is shown. */
const OTHER_FLOOR_METRES = 1.85;
/** With nobody followed, the floor is chosen afresh this often. */
const HOLD_SECONDS = 2;

export class Floors {
  constructor(
    private readonly session: WatchSession,
    private readonly level: Level,
    private readonly usualBottom: number,
  ) {}

  /** Returns the height of the floor to show, or undefined while the followed player is missing. */
  heightToShow(sample: Sample): number | undefined {
    const { view, followed, actorReader } = this.session;
    const { floors } = this.level;
    if (view.floor !== undefined) return floors[Math.min(view.floor, floors.length) - 1];
    if (!followed) return this.#busiestFloor(sample);
    const height = this.#standingHeight(actorReader.playersIn(sample.frame).get(followed));
    return height === undefined ? undefined : STEP_METRES * Math.round(height / STEP_METRES);
  }

  /** Returns 1 for a player who is on a floor above `floor`, -1 for one below, and otherwise 0. */
  sideOf(actor: Actor, floor: number): number {
    const rise = (this.#standingHeight(actor) ?? floor) - floor;
    return Math.abs(rise) < OTHER_FLOOR_METRES ? 0 : Math.sign(rise);
  }

  /**
   * Goes by where the players were at fixed times in the window. So the floor does not flicker, and
   * does not depend on how the user came to this moment.
   */
  #busiestFloor(sample: Sample): number {
    const { match, frameCache, actorReader } = this.session;
    const { floors } = this.level;
    const { windows } = match.metadata;
    const start = windows[countUpTo(windows, sample.tick, (first) => first) - 1];
    const ticksHeld = (sample.tick - start) % (HOLD_SECONDS * match.header.tickRate);
    const { frame } = frameCache.peek(Math.round(sample.tick - ticksHeld)) ?? sample;
    const counts = floors.map(() => 0);
    for (const actor of actorReader.playersIn(frame).values()) {
      const height = this.#standingHeight(actor);
      if (height !== undefined) counts[nearestFloor(floors, height)]++;
    }
    return floors[counts.indexOf(Math.max(...counts))];
  }

  #standingHeight(actor: Actor | undefined): number | undefined {
    if (!actor?.place) return undefined;
    const feet = raised(actor.place, actor.bottom ?? this.usualBottom);
    // The search starts at the knees, since on a slope the feet may be inside the ground.
    const ground = this.level.groundUnder(raised(feet, STEP_METRES)) ?? -Infinity;
    return feet.y - ground <= JUMP_METRES ? ground : feet.y;
  }
}

/** Returns an index into `floors`. */
export function nearestFloor(floors: readonly number[], height: number): number {
  const distances = floors.map((floor) => Math.abs(floor - height));
  return distances.indexOf(Math.min(...distances));
}
