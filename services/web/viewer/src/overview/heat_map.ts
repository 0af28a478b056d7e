// A guess at a level: how worn each part of it is by the players who have crossed it. Ground that
// nobody crossed may be a wall or may be open, so wear fades out and has no outline.

import type { Point } from "../match/actor_reader.js";
import { type Area, extentOf } from "./area.js";

export interface Ground {
  readonly area: Area;
  readonly columns: number;
  /** For each cell of a grid over the area, row by row: from 0 for untrodden, toward 1. */
  readonly wear: Float32Array;
}

const CELLS = 240;
/** `reach` is of one step, in cells. Wear is a half at `halfWorn` times the usual traffic. */
const PATHS = { reach: 6, halfWorn: 2.2 };
const FLOORS = { reach: 3, halfWorn: 0.5 };

/** From the side, `steps` are where players stood, and a floor is thinner than a path is wide. */
export function groundFrom(steps: readonly Point[], sideOn: boolean): Ground | undefined {
  if (steps.length === 0) return undefined;
  const area = areaOf(steps);
  const { reach, halfWorn } = sideOn ? FLOORS : PATHS;
  const cell = extentOf(area) / CELLS;
  const columns = Math.round((area.right - area.left) / cell);
  const rows = Math.round((area.bottom - area.top) / cell);
  const counts = new Float32Array(columns * rows);
  for (const step of steps) {
    const x = Math.floor((step.x - area.left) / cell);
    const y = Math.floor((step.y - area.top) / cell);
    const isClearOfBorder = x >= reach && x < columns - reach && y >= reach && y < rows - reach;
    if (isClearOfBorder) counts[y * columns + x]++;
  }
  const traffic = blurred(counts, columns, reach);
  const trodden = traffic.filter((amount) => amount > 0);
  const usual = trodden.reduce((sum, amount) => sum + amount, 0) / trodden.length;
  // Squared, so that light traffic barely shows, and what is untrodden does not stand out from it.
  const wear = traffic.map((amount) => amount ** 2 / (amount ** 2 + (halfWorn * usual) ** 2));
  return { area, columns, wear };
}

/** Around all but the few steps that are furthest out, with a margin for the wear to fade in. */
function areaOf(steps: readonly Point[]): Area {
  const [left, right] = spread(steps.map(({ x }) => x));
  const [top, bottom] = spread(steps.map(({ y }) => y));
  const side = extentOf({ left, top, right, bottom });
  const margin = side > 1e-3 ? side / 25 : 5;
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

function spread(values: readonly number[]): [number, number] {
  const sorted = Float64Array.from(values).sort();
  const spare = Math.floor(sorted.length / 2000);
  return [sorted[spare], sorted[sorted.length - 1 - spare]];
}

/** Spreads each cell's count over a soft disc. No count may be within `reach` of the border. */
function blurred(counts: Float32Array, columns: number, reach: number): Float32Array {
  const sums = new Float32Array(counts.length);
  counts.forEach((count, centre) => {
    if (count === 0) return;
    const weight = Math.sqrt(count); // So that one busy spot does not outshine the paths.
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const nearness = Math.max(0, 1 - (dx * dx + dy * dy) / reach ** 2);
        sums[centre + dy * columns + dx] += weight * nearness ** 3;
      }
    }
  });
  return sums;
}
