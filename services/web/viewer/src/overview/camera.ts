import type { Point } from "../match/actor_reader.js";
import { clamp, lerp } from "../numbers.js";
import { type Area, centreOf } from "./area.js";

const EASE_SECONDS = 0.3;
const MAX_ZOOM = 40;
const MIN_ZOOM = 0.2;
/** The camera stops when it is this close to its target, so a still picture is not repainted. */
const SETTLED_PIXELS = 0.1;
const SETTLED_SCALE_ERROR = 1e-3;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Maps the world to the screen. It keeps an area in view until the user moves it by hand. */
export class Camera {
  centre: Point = { x: 0, y: 0 };
  /** Pixels per metre. It is 0 until the first call of `easeTo`. */
  scale = 0;
  /** Whether the user has positioned the camera, in which case `easeTo` does nothing. */
  isManual = false;

  /** The user's zoom, which multiplies the scale at which the area just fits. */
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

  /** Moves smoothly towards showing `area`, by as much as it should in `seconds`. */
  easeTo(area: Area, seconds: number): void {
    if (this.isManual) return;
    const { width, height } = this.size;
    const fit = Math.min(width / (area.right - area.left), height / (area.bottom - area.top));
    const scale = fit * this.#zoom;
    const centre = centreOf(area);
    const pixelsOff = Math.hypot(centre.x - this.centre.x, centre.y - this.centre.y) * scale;
    const scaleError = Math.abs(scale / this.scale - 1);
    if (pixelsOff < SETTLED_PIXELS && scaleError < SETTLED_SCALE_ERROR) return;
    const fraction = this.scale === 0 ? 1 : 1 - Math.exp(-seconds / EASE_SECONDS);
    this.centre = {
      x: lerp(this.centre.x, centre.x, fraction),
      y: lerp(this.centre.y, centre.y, fraction),
    };
    this.scale = lerp(this.scale, scale, fraction);
  }

  pan(dx: number, dy: number): void {
    if (this.scale === 0) return;
    this.isManual = true;
    this.centre = { x: this.centre.x - dx / this.scale, y: this.centre.y - dy / this.scale };
  }

  /** Zooms about a point on the screen, which makes the camera manual, or else about the centre. */
  zoom(factor: number, about?: Point): void {
    if (this.scale === 0) return;
    const zoom = clamp(this.#zoom * factor, MIN_ZOOM, MAX_ZOOM);
    const anchor = about && this.toWorld(about);
    this.scale *= zoom / this.#zoom;
    this.#zoom = zoom;
    if (!anchor) return;
    const drifted = this.toScreen(anchor);
    this.pan(about.x - drifted.x, about.y - drifted.y);
  }

  reset(): void {
    this.isManual = false;
    this.#zoom = 1;
  }
}
