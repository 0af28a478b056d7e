// Where players have stood, with heights. It is the 3D view's ground when there is no level.

import type { Vector } from "../space/vector.js";

export const FOOTHOLD_METRES = 1;
const LAYER_METRES = 0.5;
const MAX_FOOTHOLDS = 50_000;
/** A player whose climb changes by more than this from one sample to the next is in the air. */
const MAX_BEND_METRES = 0.015;

/** Keeps one place for each cell of a grid in three dimensions. */
export class Footholds {
  readonly #places = new Map<string, Vector>();

  /** Takes three places of one player, at even intervals. */
  add(before: Vector, place: Vector, after: Vector): void {
    const isInAir = Math.abs(before.y - 2 * place.y + after.y) > MAX_BEND_METRES;
    const run = Math.hypot(after.x - before.x, after.z - before.z);
    const isTooSteep = Math.abs(after.y - before.y) > run;
    if (isInAir || isTooSteep || this.#places.size >= MAX_FOOTHOLDS) return;
    const x = FOOTHOLD_METRES * Math.round(place.x / FOOTHOLD_METRES);
    const z = FOOTHOLD_METRES * Math.round(place.z / FOOTHOLD_METRES);
    const key = `${x} ${Math.round(place.y / LAYER_METRES)} ${z}`;
    const lowest = Math.min(place.y, this.#places.get(key)?.y ?? Infinity);
    this.#places.set(key, { x, y: lowest, z });
  }

  /** Returns the x, y and z of each. */
  toArray(): Float32Array {
    return Float32Array.from([...this.#places.values()].flatMap(({ x, y, z }) => [x, y, z]));
  }
}
