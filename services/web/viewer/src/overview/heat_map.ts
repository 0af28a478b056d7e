// A heat map of where players have walked, which stands in for the level's geometry. A place that
// nobody crossed may be a wall or may be open, so the heat fades out and has no outline.

import type { Point } from "../match/actor_reader.js";
import { type Area, extentOf } from "./area.js";

export interface HeatMap {
  readonly area: Area;
  readonly columns: number;
  /**
   * One value for each cell of a grid over the area, row by row. It runs from 0 (unvisited) to 1.
   */
  readonly heat: Float32Array;
}

const CELLS_ALONG_LONGER_SIDE = 240;
/**
 * `radius` is in cells. A cell's heat is 0.5 when it has `halfHeatTraffic` times the mean
 * traffic.
 */
const TOP_DOWN_BLUR = { radius: 6, halfHeatTraffic: 2.2 };
const SIDE_VIEW_BLUR = { radius: 3, halfHeatTraffic: 0.5 };
/** One position in this many, at each end of each axis, is left out of the area as an outlier. */
const POSITIONS_PER_OUTLIER = 2000;
/** The margin around the positions is their extent divided by this. */
const MARGIN_DIVISOR = 25;
/** Positions that span no more than this are one spot, which gets a fixed margin. */
const SPOT_METRES = 1e-3;
const SPOT_MARGIN_METRES = 5;

/**
 * In a side view, `positions` are where players stood. They are blurred less, since floors are
 * thin.
 */
export function buildHeatMap(positions: readonly Point[], sideView: boolean): HeatMap | undefined {
  if (positions.length === 0) return undefined;
  const area = areaOf(positions);
  const { radius, halfHeatTraffic } = sideView ? SIDE_VIEW_BLUR : TOP_DOWN_BLUR;
  const cell = extentOf(area) / CELLS_ALONG_LONGER_SIDE;
  const columns = Math.round((area.right - area.left) / cell);
  const rows = Math.round((area.bottom - area.top) / cell);
  const counts = new Float32Array(columns * rows);
  for (const position of positions) {
    const x = Math.floor((position.x - area.left) / cell);
    const y = Math.floor((position.y - area.top) / cell);
    const isClearOfBorder = x >= radius && x < columns - radius && y >= radius && y < rows - radius;
    if (isClearOfBorder) counts[y * columns + x]++;
  }
  const traffic = blurred(counts, columns, radius);
  const visited = traffic.filter((amount) => amount > 0);
  const meanTraffic = visited.reduce((sum, amount) => sum + amount, 0) / visited.length;
  // Squaring makes light traffic barely show, so that unvisited places do not stand out from it.
  const heat = traffic.map(
    (amount) => amount ** 2 / (amount ** 2 + (halfHeatTraffic * meanTraffic) ** 2),
  );
  return { area, columns, heat };
}

/** Returns the area around all but the outliers, with a margin in which the heat can fade out. */
function areaOf(positions: readonly Point[]): Area {
  const [left, right] = trimmedRange(positions.map(({ x }) => x));
  const [top, bottom] = trimmedRange(positions.map(({ y }) => y));
  const side = extentOf({ left, top, right, bottom });
  const margin = side > SPOT_METRES ? side / MARGIN_DIVISOR : SPOT_MARGIN_METRES;
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

function trimmedRange(values: readonly number[]): [number, number] {
  const sorted = Float64Array.from(values).sort();
  const outliers = Math.floor(sorted.length / POSITIONS_PER_OUTLIER);
  return [sorted[outliers], sorted[sorted.length - 1 - outliers]];
}

/** Spreads each cell's count over a soft disc. Cells within `radius` of the border must be zero. */
function blurred(counts: Float32Array, columns: number, radius: number): Float32Array {
  const sums = new Float32Array(counts.length);
  counts.forEach((count, centre) => {
    if (count === 0) return;
    const weight = Math.sqrt(count); // So that one busy spot does not outshine the paths.
    for (let dy = -radius; dy <= radius; dy++) {
      for (let dx = -radius; dx <= radius; dx++) {
        const nearness = Math.max(0, 1 - (dx * dx + dy * dy) / radius ** 2);
        sums[centre + dy * columns + dx] += weight * nearness ** 3;
      }
    }
  });
  return sums;
}
