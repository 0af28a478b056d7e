// Decides whether one player could see any part of another.

import { clamp, lerp } from "../numbers.js";
import type { Body } from "../space/bodies.js";
import {
  type Angles,
  AXES,
  type Box,
  cross,
  directionOf,
  dot,
  entryInto,
  middleOf,
  subtract,
  type Vector,
} from "../space/vector.js";

/** The greatest distance between the points of a body that are tried. */
export const PROBE_METRES = 0.1;
const MAX_PROBES_ALONG_EDGE = 24;
/** Probes lie this far inside the box, so that they are not in the floor or in a wall it touches. */
const INSET_METRES = 0.01;
/** A recording does not say what shape the player's screen was. */
const ASSUMED_ASPECT = 16 / 9;

/** "clear" is an unobstructed line to a part of the body, when no such part is on the screen. */
export type Sight = "blocked" | "clear" | "onScreen";

export interface Walls {
  isClear(from: Vector, to: Vector): boolean;
}

/** `fov` is vertical, in radians. A viewer with no yaw never has anything on their screen. */
export function sightOf(viewer: Body, target: Body, walls: Walls, fov: number): Sight {
  const { eye } = viewer;
  const aim = aimOf(viewer, target);
  const probes = [middleOf(target.box), ...surfacePoints(target.box, eye)];
  // A shot can pass through a gap that is narrower than the probes are apart.
  const aimedAt = aim && entryInto(target.box, eye, directionOf(aim));
  if (aimedAt) probes.unshift(aimedAt);

  const isOnScreen = aim ? screenTest(eye, aim, fov) : () => false;
  const isClear = (point: Vector) => walls.isClear(eye, point);
  if (probes.some((point) => isOnScreen(point) && isClear(point))) return "onScreen";
  return probes.some((point) => !isOnScreen(point) && isClear(point)) ? "clear" : "blocked";
}

/** With no pitch, the aim is taken to be at the target's height, so that only yaw counts. */
export function aimOf({ eye, yaw, pitch }: Body, target: Body): Angles | undefined {
  if (yaw === undefined) return undefined;
  const { x, y, z } = subtract(middleOf(target.box), eye);
  return { yaw, pitch: pitch ?? Math.atan2(y, Math.hypot(x, z)) };
}

function screenTest(eye: Vector, aim: Angles, fov: number): (point: Vector) => boolean {
  const forward = directionOf(aim);
  const right = directionOf({ yaw: aim.yaw - Math.PI / 2, pitch: 0 });
  const up = cross(right, forward);
  return (point) => {
    const offset = subtract(point, eye);
    const halfHeight = dot(offset, forward) * Math.tan(fov / 2);
    const isWithinWidth = Math.abs(dot(offset, right)) <= ASSUMED_ASPECT * halfHeight;
    return isWithinWidth && Math.abs(dot(offset, up)) <= halfHeight;
  };
}

/** Yields a grid of points on each face of the box that is turned towards the eye. */
function* surfacePoints(box: Box, eye: Vector): Generator<Vector> {
  const stops = { x: stopsAlong("x", box), y: stopsAlong("y", box), z: stopsAlong("z", box) };
  for (const axis of AXES) {
    const isBefore = eye[axis] < box.min[axis];
    if (!isBefore && eye[axis] <= box.max[axis]) continue;
    const face = { ...stops, [axis]: isBefore ? stops[axis].slice(0, 1) : stops[axis].slice(-1) };
    for (const x of face.x) {
      for (const y of face.y) {
        for (const z of face.z) yield { x, y, z };
      }
    }
  }
}

function stopsAlong(axis: keyof Vector, { min, max }: Box): number[] {
  const from = min[axis] + INSET_METRES;
  const to = max[axis] - INSET_METRES;
  const steps = clamp(Math.ceil((to - from) / PROBE_METRES), 1, MAX_PROBES_ALONG_EDGE);
  return Array.from({ length: steps + 1 }, (_, step) => lerp(from, to, step / steps));
}
