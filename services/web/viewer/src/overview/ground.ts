// A level's shape, as far as it can be told from where its players have been: from above, all that
// they crossed, in terraces that rise with it; from the side, what they stood on.

import { contours } from "d3-contour";

import type { Point } from "../match/cast.js";
import { lerp } from "../numbers.js";
import { type Area, extentOf } from "./area.js";

export interface Visit extends Point {
  readonly height: number;
  /** Whether the player was moving on the level, and so probably not in the air. */
  readonly walking: boolean;
}

/** Closed lines, each as x, y, x, y… in metres. One within another is a hole. */
export type Outline = readonly Float32Array[];

export interface Ground {
  readonly area: Area;
  /** The lowest first. */
  readonly terraces: readonly Outline[];
  readonly ledges: readonly Area[];
}

const CELLS = 240;
const REACH = 5; // Of one visit, in cells.
const TERRACES = 4;

export function groundFrom(visits: readonly Visit[], sideOn: boolean): Ground | undefined {
  if (visits.length === 0) return undefined;
  const area = areaOf(visits, sideOn ? 50 : 2000);
  return sideOn
    ? { area, terraces: [], ledges: ledgesOf(visits, extentOf(area)) }
    : { area, terraces: terracesOf(visits, area), ledges: [] };
}

/** The least and the most, less the few that are furthest out. */
function spread(values: readonly number[], leaveOneIn: number): [number, number] {
  const sorted = Float64Array.from(values).sort();
  const spare = Math.floor(sorted.length / leaveOneIn);
  return [sorted[spare], sorted[sorted.length - 1 - spare]];
}

function areaOf(visits: readonly Visit[], leaveOneIn: number): Area {
  const [left, right] = spread(
    visits.map(({ x }) => x),
    leaveOneIn,
  );
  const [top, bottom] = spread(
    visits.map(({ y }) => y),
    leaveOneIn,
  );
  const side = extentOf({ left, top, right, bottom });
  const margin = side > 1e-3 ? side / 25 : 5;
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

function terracesOf(visits: readonly Visit[], area: Area): Outline[] {
  const terraces = [outlineOf(visits, area, 0.45)];
  const walks = visits.filter(({ walking }) => walking);
  if (walks.length === 0) return terraces;
  const [lowest, highest] = spread(
    walks.map(({ height }) => height),
    100,
  );
  const rise = Math.max((highest - lowest) / TERRACES, extentOf(area) / 80);
  let count = Infinity;
  for (let level = 1; level < TERRACES; level++) {
    const above = walks.filter(({ height }) => height >= lowest + level * rise);
    if (above.length > 0 && above.length < 0.9 * count) terraces.push(outlineOf(above, area, 1.3));
    count = above.length;
  }
  return terraces;
}

/** Each visit adds a soft blob, and the outline is where they add up to `enough`. */
function outlineOf(visits: readonly Visit[], area: Area, enough: number): Outline {
  const cell = extentOf(area) / CELLS;
  const width = Math.ceil((area.right - area.left) / cell);
  const height = Math.ceil((area.bottom - area.top) / cell);
  const cover = new Array<number>(width * height).fill(0);
  const seen = new Set<number>(); // So that standing about makes no thicker a mark.
  for (const visit of visits) {
    const x = (visit.x - area.left) / cell;
    const y = (visit.y - area.top) / cell;
    const key = Math.floor(y / 2) * width + Math.floor(x / 2);
    if (x < 0 || x >= width || y < 0 || y >= height || seen.has(key)) continue;
    seen.add(key);
    for (let j = Math.max(0, Math.floor(y - REACH)); j < Math.min(height, y + REACH); j++) {
      for (let i = Math.max(0, Math.floor(x - REACH)); i < Math.min(width, x + REACH); i++) {
        const near = Math.max(0, 1 - ((i + 0.5 - x) ** 2 + (j + 0.5 - y) ** 2) / REACH ** 2);
        cover[j * width + i] += near * near;
      }
    }
  }
  const rings = contours().size([width, height]).contour(cover, enough).coordinates.flat();
  return rings
    .filter((ring) => ring.length > 6 * REACH) // Smaller islands and holes are chance.
    .map((ring) =>
      Float32Array.from(
        smoothed(ring).flatMap(([x, y]) => [area.left + x * cell, area.top + y * cell]),
      ),
    );
}

/** Averages each point of a closed line with its neighbours, and keeps every other one. */
function smoothed(ring: readonly number[][]): number[][] {
  const WEIGHTS = [1, 2, 3, 4, 3, 2, 1];
  const count = ring.length - 1; // The last repeats the first.
  const mean = (start: number, axis: number) =>
    WEIGHTS.reduce((sum, weight, k) => sum + weight * ring[(start + k) % count][axis], 0) / 16;
  return Array.from({ length: count >> 1 }, (_, i) => [mean(2 * i, 0), mean(2 * i, 1)]);
}

/** A flight may be level for a moment, but only ground is walked on at one height again and again. */
function ledgesOf(visits: readonly Visit[], extent: number): Area[] {
  const walks = visits.filter(({ walking }) => walking);
  const rows = new Map<number, Visit[]>();
  for (const visit of walks) {
    const row = Math.round((visit.y / extent) * 200);
    rows
      .set(row, rows.get(row) ?? [])
      .get(row)
      ?.push(visit);
  }
  const ledges: Area[] = [];
  for (const row of rows.values()) {
    if (row.length * 150 < walks.length) continue;
    row.sort((a, b) => a.x - b.x);
    const top = lerp(
      ...spread(
        row.map(({ y }) => y),
        3,
      ),
      0.5,
    );
    let left = row[0].x;
    row.forEach(({ x }, i) => {
      const next = row.at(i + 1)?.x ?? Infinity;
      if (next - x < extent / 14) return;
      if (x - left > extent / 40) ledges.push({ left, right: x, top, bottom: top + extent / 70 });
      left = next;
    });
  }
  return ledges;
}
