// Draws a level as an architect would: cut through at one height, with the walls that the cut meets
// as lines, and what lies below it shaded by how far down it is.

import { clamp, lerp } from "../numbers.js";
import type { Area } from "../overview/area.js";
import type { Vector } from "../space/vector.js";
import { cornersOf, countTriangles, type LevelMesh, type Triangles } from "./mesh.js";

export interface PlanRequest {
  readonly area: Area;
  readonly pixelsPerMetre: number;
  /** The height of the floor to show. It is undefined for a game that is drawn from the side. */
  readonly floor?: number;
}

export interface Plan {
  /** What the image covers. It is the requested area, grown to a whole number of pixels. */
  readonly area: Area;
  readonly width: number;
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  /** Lines in the overview's coordinates, each as the x and y of both its ends. */
  readonly walls: Float32Array;
  readonly windows: Float32Array;
}

/** The cut is just above a player's head, and so under any ceiling that they can stand beneath. */
const HEADROOM_METRES = 1.85;
/** From the side, the cut is just in front of the players, so that a flat level is behind it. */
const SIDE_CUT_METRES = 0.01;

const FLOOR_RGB = [66, 76, 102];
const RAISED_RGB = [88, 100, 130];
const DEEP_RGB = [32, 38, 55];
const SOLID_RGB = [122, 133, 163];
const GLASS_RGB = [90, 160, 200];
const GLASS_OPACITY = 0.22;
/** Ground this far below the floor is about two thirds of the way to the darkest shade. */
const DIMMING_METRES = 2.5;
/** A step at least this high gets a dark edge. */
const LEDGE_METRES = 0.2;
const LEDGE_BRIGHTNESS = 0.62;
/** Surfaces closer together than this touch, as a pillar's base and the floor do. */
const TOUCHING_METRES = 0.02;

export function drawPlan({ solid, translucent }: LevelMesh, request: PlanRequest): Plan {
  const opaque = new Section(solid, request);
  const glass = new Section(translucent, request);
  const { width, height } = opaque;
  const { area, pixelsPerMetre, floor = 0 } = request;
  const ledge = Math.max(LEDGE_METRES, 2 / pixelsPerMetre);
  const pixels = new Uint8ClampedArray(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const surface = opaque.surfaceAt(i);
    const hasGlass = glass.surfaceAt(i) > surface;
    if (surface === -Infinity && !hasGlass) continue;
    const isSolid = opaque.isInsideSolid(i);
    const rise = surface - floor;
    const shade = rise > 0 ? RAISED_RGB : DEEP_RGB;
    const amount = rise > 0 ? rise / HEADROOM_METRES : 1 - Math.exp(rise / DIMMING_METRES);
    const brightness = opaque.riseBeside(i) > ledge ? LEDGE_BRIGHTNESS : 1;
    for (let channel = 0; channel < 3; channel++) {
      const ground = brightness * lerp(FLOOR_RGB[channel], shade[channel], amount);
      const glazed = hasGlass ? lerp(ground, GLASS_RGB[channel], GLASS_OPACITY) : ground;
      pixels[4 * i + channel] = isSolid ? SOLID_RGB[channel] : glazed;
    }
    pixels[4 * i + 3] = 255;
  }
  const right = area.left + width / pixelsPerMetre;
  const bottom = area.top + height / pixelsPerMetre;
  return {
    area: { ...area, right, bottom },
    width,
    pixels,
    walls: Float32Array.from(opaque.lines),
    windows: Float32Array.from(glass.lines),
  };
}

/** Triangles as seen from the cut. In here x and y are the overview's, and z is towards the viewer. */
class Section {
  readonly width: number;
  readonly height: number;
  /** Where triangles cross the cut. */
  readonly lines: number[] = [];

  readonly #cut: number;
  // For each pixel, the z of the nearest triangle behind the cut that faces the viewer, or away.
  readonly #fronts: Float32Array;
  readonly #backs: Float32Array;

  constructor(
    triangles: Triangles,
    private readonly request: PlanRequest,
  ) {
    const { area, pixelsPerMetre, floor } = request;
    this.width = Math.max(1, Math.ceil((area.right - area.left) * pixelsPerMetre));
    this.height = Math.max(1, Math.ceil((area.bottom - area.top) * pixelsPerMetre));
    this.#cut = floor === undefined ? SIDE_CUT_METRES : floor + HEADROOM_METRES;
    this.#fronts = new Float32Array(this.width * this.height).fill(-Infinity);
    this.#backs = this.#fronts.slice();
    const project = floor === undefined ? fromSide : fromAbove;
    for (let i = 0; i < countTriangles(triangles); i++) {
      const [a, b, c] = cornersOf(triangles.positions, i);
      this.#add(project(a), project(b), project(c));
    }
  }

  /**
   * Looks through the back of a lower room's ceiling to its floor. A back with nothing behind it is
   * taken to be a floor that was wound the other way.
   */
  surfaceAt(pixel: number): number {
    const front = this.#fronts[pixel];
    return front > -Infinity ? front : this.#backs[pixel];
  }

  /** Whether the cut is inside something, so that its far side is in view. */
  isInsideSolid(pixel: number): boolean {
    const { floor } = this.request;
    const front = this.#fronts[pixel];
    const back = this.#backs[pixel];
    if (floor === undefined) return back > front;
    // From above, only what stands on this floor counts, so that the rooms below it still show.
    return front > -Infinity && back >= Math.max(front, floor - LEDGE_METRES) - TOUCHING_METRES;
  }

  /** Returns how much higher than this pixel the highest of its neighbours is. */
  riseBeside(pixel: number): number {
    const column = pixel % this.width;
    const fronts = this.#fronts;
    const highest = Math.max(
      fronts[column > 0 ? pixel - 1 : pixel],
      fronts[column < this.width - 1 ? pixel + 1 : pixel],
      fronts[pixel >= this.width ? pixel - this.width : pixel],
      fronts[pixel < fronts.length - this.width ? pixel + this.width : pixel],
    );
    return highest - this.surfaceAt(pixel);
  }

  #add(a: Vector, b: Vector, c: Vector): void {
    const { left, top, right, bottom } = this.request.area;
    if (Math.min(a.z, b.z, c.z) > this.#cut) return;
    if (Math.max(a.x, b.x, c.x) < left || Math.min(a.x, b.x, c.x) > right) return;
    if (Math.max(a.y, b.y, c.y) < top || Math.min(a.y, b.y, c.y) > bottom) return;
    // The cut crosses two of a triangle's edges or none, so the points come in pairs.
    this.#addCrossing(a, b);
    this.#addCrossing(b, c);
    this.#addCrossing(c, a);
    this.#fill(this.#toPixels(a), this.#toPixels(b), this.#toPixels(c));
  }

  #addCrossing(from: Vector, to: Vector): void {
    if (from.z > this.#cut === to.z > this.#cut) return;
    const fraction = (this.#cut - from.z) / (to.z - from.z);
    this.lines.push(lerp(from.x, to.x, fraction), lerp(from.y, to.y, fraction));
  }

  /** Whole numbers are the centres of pixels. */
  #toPixels({ x, y, z }: Vector): Vector {
    const { area, pixelsPerMetre } = this.request;
    return {
      x: (x - area.left) * pixelsPerMetre - 0.5,
      y: (y - area.top) * pixelsPerMetre - 0.5,
      z,
    };
  }

  #fill(a: Vector, b: Vector, c: Vector): void {
    const area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (area === 0) return;
    const nearest = area < 0 ? this.#fronts : this.#backs;
    const slopeX = ((b.z - a.z) * (c.y - a.y) - (c.z - a.z) * (b.y - a.y)) / area;
    const slopeY = ((c.z - a.z) * (b.x - a.x) - (b.z - a.z) * (c.x - a.x)) / area;
    const [top, middle, bottom] = [a, b, c].sort((p, q) => p.y - q.y);
    const endRow = Math.min(this.height, bottom.y);
    for (let y = Math.max(0, Math.ceil(top.y)); y < endRow; y++) {
      const long = xAt(y, top, bottom);
      const short = y < middle.y ? xAt(y, top, middle) : xAt(y, middle, bottom);
      const endColumn = Math.min(this.width, Math.max(long, short));
      for (let x = clamp(Math.ceil(Math.min(long, short)), 0, this.width); x < endColumn; x++) {
        const z = a.z + slopeX * (x - a.x) + slopeY * (y - a.y);
        const pixel = y * this.width + x;
        if (z <= this.#cut && z > nearest[pixel]) nearest[pixel] = z;
      }
    }
  }
}

function xAt(y: number, from: Vector, to: Vector): number {
  return lerp(from.x, to.x, (y - from.y) / (to.y - from.y));
}

function fromAbove({ x, y, z }: Vector): Vector {
  return { x, y: z, z: y };
}

function fromSide({ x, y, z }: Vector): Vector {
  return { x, y: -y, z };
}
