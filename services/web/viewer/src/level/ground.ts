// Finds the surface that is under a point.

import type { Box, Vector } from "../space/vector.js";
import { cornersOf } from "./mesh.js";

/** The triangles that could be stood on, sorted into a grid that covers the level from above. */
export interface Ground {
  readonly positions: Float32Array<ArrayBuffer>;
  readonly grid: Grid;
  /** Cell `i`, counted row by row, has the `triangles` from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: Uint32Array;
  readonly triangles: Uint32Array;
}

export interface Grid {
  readonly bounds: Box;
  /** How many cells there are along each side. */
  readonly side: number;
}

/** A position that was rounded may be a little below the floor that it is on. */
const SUNKEN_METRES = 0.1;

/** Returns the column of an x, or the row of a z. */
export function cellAlong(axis: "x" | "z", value: number, { bounds, side }: Grid): number {
  const fraction = (value - bounds.min[axis]) / (bounds.max[axis] - bounds.min[axis] || 1);
  return Math.max(0, Math.min(side - 1, Math.floor(fraction * side)));
}

/** Returns the height of the highest ground at or under `point`, if there is any. */
export function groundUnder(point: Vector, ground: Ground): number | undefined {
  const { positions, grid, starts, triangles } = ground;
  const cell = cellAlong("z", point.z, grid) * grid.side + cellAlong("x", point.x, grid);
  let highest = -Infinity;
  for (const triangle of triangles.subarray(starts[cell], starts[cell + 1])) {
    const height = heightAt(point, cornersOf(positions, triangle));
    if (height !== undefined && height <= point.y + SUNKEN_METRES) {
      highest = Math.max(highest, height);
    }
  }
  return highest > -Infinity ? highest : undefined;
}

function heightAt(point: Vector, [a, b, c]: readonly Vector[]): number | undefined {
  const area = (p: Vector, q: Vector, r: Vector) =>
    (q.x - p.x) * (r.z - p.z) - (q.z - p.z) * (r.x - p.x);
  const whole = area(a, b, c);
  const ofA = area(point, b, c) / whole;
  const ofB = area(a, point, c) / whole;
  const ofC = area(a, b, point) / whole;
  return Math.min(ofA, ofB, ofC) >= 0 ? ofA * a.y + ofB * b.y + ofC * c.y : undefined;
}
