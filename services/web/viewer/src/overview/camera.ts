import type { Point } from "../match/actor_reader.js";
import { clamp, lerp } from "../numbers.js";
import { type Area, centreOf } from "./area.js";

const GLIDE_SECONDS = 0.3;
const MOST_ZOOM = 40;
const LEAST_ZOOM = 0.2;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Keeps an area in view, until the user takes hold of it. */
export class Camera {
  centre: Point = { x: 0, y: 0 };
  /** Pixels to a metre, or 0 before the first aim. */
  scale = 0;
  /** Whether the user has placed it. */
  held = false;

  /** The user's, on top of the scale that fits. */
  #zoom = 1;

  constructor(private readonly size: Size) {}

  toScreen({ x, y }: Point): Point {
    return {
      x: this.size.width / 2 + (x - this.centre.x) * this.scale,
      y: this.size.height / 2 + (y - this.centre.y) * this.scale,
    };
  }

  toWorld({ x, y }: Point): Point {
    return {
      x: this.centre.x + (x - this.size.width / 2) / this.scale,
      y: this.centre.y + (y - this.size.height / 2) / this.scale,
    };
  }

  /** Glides toward showing an area, for so many seconds. It comes to a full stop. */
  aim(area: Area, seconds: number): void {
    if (this.held) return;
    const { width, height } = this.size;
    const fit = Math.min(width / (area.right - area.left), height / (area.bottom - area.top));
    const scale = fit * this.#zoom;
    const centre = centreOf(area);
    const pixelsOff = Math.hypot(centre.x - this.centre.x, centre.y - this.centre.y) * scale;
    if (pixelsOff < 0.1 && Math.abs(scale / this.scale - 1) < 1e-3) return;
    const share = this.scale === 0 ? 1 : 1 - Math.exp(-seconds / GLIDE_SECONDS);
    this.centre = {
      x: lerp(this.centre.x, centre.x, share),
      y: lerp(this.centre.y, centre.y, share),
    };
    this.scale = lerp(this.scale, scale, share);
  }

  pan(dx: number, dy: number): void {
    if (this.scale === 0) return;
    this.held = true;
    this.centre = { x: this.centre.x - dx / this.scale, y: this.centre.y - dy / this.scale };
  }

  /** About a point of the screen, which takes hold of it, or else about what it is showing. */
  zoom(factor: number, about?: Point): void {
    if (this.scale === 0) return;
    const zoom = clamp(this.#zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    const anchor = about && this.toWorld(about);
    this.scale *= zoom / this.#zoom;
    this.#zoom = zoom;
    if (!anchor) return;
    const drifted = this.toScreen(anchor);
    this.pan(about.x - drifted.x, about.y - drifted.y);
  }

  release(): void {
    this.held = false;
    this.#zoom = 1;
  }
}
