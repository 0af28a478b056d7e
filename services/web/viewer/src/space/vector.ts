// The space in which the level, the 3D view and the measurements all work. It is glTF's: metres,
// right-handed, with y up. Its x and z are the overview's x and y.

import { lerp } from "../numbers.js";

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A box that is aligned with the axes. */
export interface Box {
  readonly min: Vector;
  readonly max: Vector;
}

/** In radians. A yaw of 0 faces +x and grows anticlockwise from above. A positive pitch looks up. */
export interface Angles {
  readonly yaw: number;
  readonly pitch: number;
}

export const DEGREE = Math.PI / 180;
export const AXES = ["x", "y", "z"] as const;

export function directionOf({ yaw, pitch }: Angles): Vector {
  const level = Math.cos(pitch);
  return { x: level * Math.cos(yaw), y: Math.sin(pitch), z: -level * Math.sin(yaw) };
}

export function anglesOf({ x, y, z }: Vector): Angles {
  return { yaw: Math.atan2(-z, x), pitch: Math.atan2(y, Math.hypot(x, z)) };
}

export function subtract(a: Vector, b: Vector): Vector {
  return { x: a.x - b.x, y: a.y - b.y, z: a.z - b.z };
}

/** Returns `from` plus `times` the direction. */
export function moved(from: Vector, direction: Vector, times: number): Vector {
  return {
    x: from.x + times * direction.x,
    y: from.y + times * direction.y,
    z: from.z + times * direction.z,
  };
}

export function raised({ x, y, z }: Vector, metres: number): Vector {
  return { x, y: y + metres, z };
}

export function mix(a: Vector, b: Vector, fraction: number): Vector {
  return { x: lerp(a.x, b.x, fraction), y: lerp(a.y, b.y, fraction), z: lerp(a.z, b.z, fraction) };
}

export function middleOf({ min, max }: Box): Vector {
  return mix(min, max, 0.5);
}

export function dot(a: Vector, b: Vector): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function cross(a: Vector, b: Vector): Vector {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

export function lengthOf(vector: Vector): number {
  return Math.sqrt(dot(vector, vector));
}

export function distance(a: Vector, b: Vector): number {
  return lengthOf(subtract(a, b));
}

/** In radians. Unlike an arc cosine, this stays accurate for small angles. */
export function angleBetween(a: Vector, b: Vector): number {
  return Math.atan2(lengthOf(cross(a, b)), dot(a, b));
}

/** Returns the point at which a ray enters a box, or undefined if it misses. */
export function entryInto(box: Box, origin: Vector, direction: Vector): Vector | undefined {
  let enter = 0;
  let leave = Infinity;
  for (const axis of AXES) {
    const toMin = (box.min[axis] - origin[axis]) / direction[axis];
    const toMax = (box.max[axis] - origin[axis]) / direction[axis];
    enter = Math.max(enter, Math.min(toMin, toMax));
    leave = Math.min(leave, Math.max(toMin, toMax));
  }
  return enter <= leave ? moved(origin, direction, enter) : undefined;
}
