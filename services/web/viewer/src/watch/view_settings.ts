import type { ViewAddress } from "../address.js";
import { clamp } from "../numbers.js";
import { type Angles, DEGREE, type Vector } from "../space/vector.js";

export const VIEW_MODES = ["overview", "first", "follow", "free"] as const;
export type ViewMode = (typeof VIEW_MODES)[number];

export interface CameraPose extends Angles {
  readonly position: Vector;
}

/** Arena's vertical field of view, in radians. */
export const DEFAULT_FOV = 1.15;
const MIN_FOV = 5 * DEGREE;
const MAX_FOV = 150 * DEGREE;

/** How the user has chosen to look at a match. All of it is part of a link. */
export class ViewSettings {
  mode: ViewMode = "overview";
  /** Whether the 3D view shows players through walls. */
  seeThrough = false;
  /** The overview's floor, counted from 1 at the lowest. If undefined, the overview chooses. */
  floor?: number;
  /** If undefined, the free camera starts behind a player. */
  freeCamera?: CameraPose;

  #fov = DEFAULT_FOV;

  /** The vertical field of view, in radians. */
  get fov(): number {
    return this.#fov;
  }

  set fov(radians: number) {
    this.#fov = clamp(radians, MIN_FOV, MAX_FOV);
  }

  /** A parameter that is missing or cannot be read gets its default. */
  read({ view, camera, xray, floor, fov }: ViewAddress): void {
    this.mode = VIEW_MODES.find((mode) => mode === view) ?? "overview";
    this.seeThrough = xray === "1";
    this.floor = /^[1-9]\d*$/.test(floor ?? "") ? Number(floor) : undefined;
    this.freeCamera = parsePose(camera ?? "");
    this.fov = Number(fov) > 0 ? Number(fov) * DEGREE : DEFAULT_FOV;
  }

  get address(): ViewAddress {
    const { mode, seeThrough, floor, freeCamera, fov } = this;
    return {
      view: mode === "overview" ? undefined : mode,
      camera: mode === "free" && freeCamera ? formatPose(freeCamera) : undefined,
      xray: seeThrough ? "1" : undefined,
      floor: floor?.toString(),
      fov: fov === DEFAULT_FOV ? undefined : formatNumber(fov / DEGREE),
    };
  }
}

/** The parts are joined by underscores, since a comma would be escaped. */
function formatPose({ position: { x, y, z }, yaw, pitch }: CameraPose): string {
  return [x, y, z, yaw / DEGREE, pitch / DEGREE].map(formatNumber).join("_");
}

function parsePose(text: string): CameraPose | undefined {
  const numbers = text.split("_").map(Number);
  if (numbers.length !== 5 || !numbers.every(Number.isFinite)) return undefined;
  const [x, y, z, yaw, pitch] = numbers;
  return { position: { x, y, z }, yaw: yaw * DEGREE, pitch: clamp(pitch, -90, 90) * DEGREE };
}

function formatNumber(value: number): string {
  return String(Number(value.toFixed(2)));
}
