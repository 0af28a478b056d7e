// Works out where a level can be stood on, and which heights are its floors.

import { cross, lengthOf, subtract, type Vector } from "../space/vector.js";
import { cellAlong, type Grid, type Ground } from "./ground.js";
import { cornersOf, FLOATS_PER_TRIANGLE, type LevelMesh } from "./mesh.js";

/** The cosine of the steepest slope that counts as ground. */
const MIN_FLATNESS = 0.7;
const MAX_GRID_SIDE = 256;
/** A level of many large triangles gets a coarser grid, to stay within this many entries. */
const MAX_GRID_ENTRIES = 8_000_000;

const HEIGHT_STEP_METRES = 0.25;
const MIN_STOREY_METRES = 2;
/** A height with less ground than this share of the largest floor's is a ledge, and no floor. */
const MIN_FLOOR_SHARE = 0.04;
const MAX_FLOORS = 32;

export interface Survey {
  readonly ground: Ground;
  /** The heights at which there is much ground, lowest first. There is at least one. */
  readonly floors: readonly number[];
}

export function survey({ solid, translucent, bounds }: LevelMesh): Survey {
  // A grate or a pane of glass can be stood on too.
  const positions = flatTrianglesOf([solid.positions, translucent.positions]);
  let grid = { bounds, side: MAX_GRID_SIDE };
  while (countEntries(positions, grid) > MAX_GRID_ENTRIES) grid = { bounds, side: grid.side / 2 };
  const floors = findFloors(positions);
  return { ground: index(positions, grid), floors: floors.length > 0 ? floors : [bounds.min.y] };
}

/** Its length is twice the triangle's area. */
function normalOf([a, b, c]: readonly Vector[]): Vector {
  return cross(subtract(b, a), subtract(c, a));
}

/** Keeps those that face down too, since a level's triangles need not be wound consistently. */
function flatTrianglesOf(parts: readonly Float32Array[]): Float32Array<ArrayBuffer> {
  const flat = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  let length = 0;
  for (const part of parts) {
    for (let at = 0; at < part.length; at += FLOATS_PER_TRIANGLE) {
      const normal = normalOf(cornersOf(part, at / FLOATS_PER_TRIANGLE));
      if (Math.abs(normal.y) <= MIN_FLATNESS * lengthOf(normal)) continue;
      flat.set(part.subarray(at, at + FLOATS_PER_TRIANGLE), length);
      length += FLOATS_PER_TRIANGLE;
    }
  }
  return flat.slice(0, length);
}

/** Yields the block of cells that each triangle may touch. */
function* blocksOf(positions: Float32Array, grid: Grid) {
  for (let triangle = 0; triangle < positions.length / FLOATS_PER_TRIANGLE; triangle++) {
    const [a, b, c] = cornersOf(positions, triangle);
    yield {
      triangle,
      left: cellAlong("x", Math.min(a.x, b.x, c.x), grid),
      right: cellAlong("x", Math.max(a.x, b.x, c.x), grid),
      top: cellAlong("z", Math.min(a.z, b.z, c.z), grid),
      bottom: cellAlong("z", Math.max(a.z, b.z, c.z), grid),
    };
  }
}

function countEntries(positions: Float32Array, grid: Grid): number {
  let count = 0;
  for (const { left, right, top, bottom } of blocksOf(positions, grid)) {
    count += (right - left + 1) * (bottom - top + 1);
  }
  return count;
}

function index(positions: Ground["positions"], grid: Grid): Ground {
  const cells = Array.from({ length: grid.side ** 2 }, (): number[] => []);
  for (const { triangle, left, right, top, bottom } of blocksOf(positions, grid)) {
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        cells[row * grid.side + column].push(triangle);
      }
    }
  }
  const starts = new Uint32Array(cells.length + 1);
  for (const [i, cell] of cells.entries()) starts[i + 1] = starts[i] + cell.length;
  const triangles = new Uint32Array(starts[cells.length]);
  for (const [i, cell] of cells.entries()) triangles.set(cell, starts[i]);
  return { positions, grid, starts, triangles };
}

/** Takes the heights with the most ground first, and skips any that is close to one already taken. */
function findFloors(positions: Float32Array): number[] {
  const areaByHeight = new Map<number, number>();
  for (let triangle = 0; triangle < positions.length / FLOATS_PER_TRIANGLE; triangle++) {
    const [a, b, c] = cornersOf(positions, triangle);
    const area = normalOf([a, b, c]).y / 2;
    if (area <= 0) continue; // It is a ceiling.
    const height = HEIGHT_STEP_METRES * Math.round((a.y + b.y + c.y) / 3 / HEIGHT_STEP_METRES);
    areaByHeight.set(height, (areaByHeight.get(height) ?? 0) + area);
  }
  const largestFirst = [...areaByHeight].sort(([, a], [, b]) => b - a);
  const floors: number[] = [];
  for (const [height, area] of largestFirst) {
    if (area < MIN_FLOOR_SHARE * largestFirst[0][1] || floors.length === MAX_FLOORS) break;
    if (floors.every((floor) => Math.abs(floor - height) >= MIN_STOREY_METRES)) floors.push(height);
  }
  return floors.sort((a, b) => a - b);
}
