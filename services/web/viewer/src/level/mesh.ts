import type { Box, Vector } from "../space/vector.js";

/** Triangles that share no vertices. Seen from the front, their corners run anticlockwise. */
export interface Triangles {
  /** The x, y and z of each corner. */
  readonly positions: Float32Array<ArrayBuffer>;
  /** The linear red, green, blue and alpha of each corner. */
  readonly colours: Uint8ClampedArray<ArrayBuffer>;
}

/** A level's geometry, in the space of `Vector`. */
export interface LevelMesh {
  /** These block sight, from both sides. */
  readonly solid: Triangles;
  /** Glass, water and grates, which do not. */
  readonly translucent: Triangles;
  readonly bounds: Box;
}

export const FLOATS_PER_TRIANGLE = 9;

export function countTriangles({ positions }: Triangles): number {
  return positions.length / FLOATS_PER_TRIANGLE;
}

export function cornersOf(positions: Float32Array, triangle: number): [Vector, Vector, Vector] {
  const at = FLOATS_PER_TRIANGLE * triangle;
  return [
    { x: positions[at], y: positions[at + 1], z: positions[at + 2] },
    { x: positions[at + 3], y: positions[at + 4], z: positions[at + 5] },
    { x: positions[at + 6], y: positions[at + 7], z: positions[at + 8] },
  ];
}
