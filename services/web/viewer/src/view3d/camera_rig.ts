import type { Obstacles } from "../level/obstacles.js";
import { clamp } from "../numbers.js";
import type { Body } from "../space/bodies.js";
import { type Angles, DEGREE, directionOf, moved, raised, type Vector } from "../space/vector.js";
import { type CameraPose, DEFAULT_FOV, type ViewSettings } from "../watch/view_settings.js";
import type { Scene3d } from "./scene3d.js";

/** The following camera's turn from the player's facing, and its distance, until the user moves it. */
const DEFAULT_ORBIT = { yaw: 0, pitch: -15 * DEGREE, metres: 4 };
const SIDE_VIEW_DISTANCE_FACTOR = 3;
const MIN_ORBIT_METRES = 1;
const MAX_ORBIT_METRES = 80;
/** The following camera looks at a point this far above the eye, so that it sees past the head. */
const OVER_HEAD_METRES = 0.5;
/** A wall behind the player stops the camera this far short of it. */
const WALL_MARGIN_METRES = 0.25;
const MAX_PITCH = 89 * DEGREE;
/** Zooming by a factor of e moves the free camera this far. */
const ZOOM_METRES = 10;
/** For a moment with no player in it. */
const FALLBACK_POSE = { position: { x: 0, y: 12, z: 20 }, yaw: 90 * DEGREE, pitch: -30 * DEGREE };

/** A move of the free camera, in metres. */
export interface Step {
  readonly forward: number;
  readonly right: number;
  readonly up: number;
}

/** Places the camera for each of the 3D modes, and moves it as the user asks. */
export class CameraRig {
  /** It stays where it was while the followed player is missing from the recording. */
  pose: CameraPose = FALLBACK_POSE;

  #orbit = DEFAULT_ORBIT;

  constructor(private readonly view: ViewSettings) {}

  update({ followed, players, sideView }: Scene3d, obstacles: Obstacles | undefined): void {
    const { view } = this;
    if (view.mode === "free") {
      const player = followed ?? players.at(0);
      view.freeCamera ??= player && this.#behind(player, sideView, obstacles);
      this.pose = view.freeCamera ?? this.pose;
      return;
    }
    // The free camera starts afresh each time, beside what the user was looking at.
    view.freeCamera = undefined;
    if (!followed) return;
    const { eye, yaw = 0, pitch = 0 } = followed;
    if (view.mode === "first") this.pose = { position: eye, yaw, pitch };
    else this.pose = this.#behind(followed, sideView, obstacles);
  }

  /** First person does not turn, since it is the player's own view. */
  turn(by: Angles): void {
    const { view } = this;
    if (view.mode === "follow") this.#orbit = turned(this.#orbit, by);
    if (view.mode === "free") view.freeCamera = turned(view.freeCamera ?? this.pose, by);
  }

  fly({ forward, right, up }: Step): void {
    const { view } = this;
    if (view.mode !== "free") return;
    const pose = view.freeCamera ?? this.pose;
    const rightwards = directionOf({ yaw: pose.yaw - Math.PI / 2, pitch: 0 });
    const ahead = moved(pose.position, directionOf(pose), forward);
    view.freeCamera = { ...pose, position: raised(moved(ahead, rightwards, right), up) };
  }

  zoom(factor: number): void {
    const { view } = this;
    if (view.mode === "first") {
      view.fov = 2 * Math.atan(Math.tan(view.fov / 2) / factor);
    } else if (view.mode === "follow") {
      const metres = clamp(this.#orbit.metres / factor, MIN_ORBIT_METRES, MAX_ORBIT_METRES);
      this.#orbit = { ...this.#orbit, metres };
    } else {
      this.fly({ forward: ZOOM_METRES * Math.log(factor), right: 0, up: 0 });
    }
  }

  reset(): void {
    this.#orbit = DEFAULT_ORBIT;
    this.view.fov = DEFAULT_FOV;
    this.view.freeCamera = undefined;
  }

  /** A game with no depth is watched from its side, and from further off, whichever way they face. */
  #behind(player: Body, sideView: boolean, obstacles: Obstacles | undefined): CameraPose {
    const { yaw, pitch } = this.#orbit;
    const metres = this.#orbit.metres * (sideView ? SIDE_VIEW_DISTANCE_FACTOR : 1);
    const facing = sideView ? Math.PI / 2 : (player.yaw ?? 0);
    const angles = { yaw: facing + yaw, pitch };
    const pivot = stopShort(player.eye, { x: 0, y: 1, z: 0 }, OVER_HEAD_METRES, obstacles);
    const backwards = directionOf({ yaw: angles.yaw + Math.PI, pitch: -pitch });
    return { ...angles, position: stopShort(pivot, backwards, metres, obstacles) };
  }
}

function turned<T extends Angles>(angles: T, by: Angles): T {
  const pitch = clamp(angles.pitch + by.pitch, -MAX_PITCH, MAX_PITCH);
  return { ...angles, yaw: (angles.yaw + by.yaw) % (2 * Math.PI), pitch };
}

/** Goes `metres` along a direction, or as far as the level allows. */
function stopShort(from: Vector, direction: Vector, metres: number, obstacles?: Obstacles): Vector {
  const reach = metres + WALL_MARGIN_METRES;
  const clear = obstacles?.firstBetween(from, moved(from, direction, reach)) ?? reach;
  return moved(from, direction, Math.max(0, clear - WALL_MARGIN_METRES));
}
