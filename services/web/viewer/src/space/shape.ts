import type { Actor } from "../match/actor_reader.js";

/** A player's upright box and eye. Heights are in metres above the player's position. */
export interface Shape {
  readonly bottom: number;
  readonly top: number;
  readonly eye: number;
  readonly radius: number;
}

/** Arena's player, who stands in for the roles that a game does not record. */
export const USUAL_SHAPE: Shape = { bottom: 0, top: 1.8125, eye: 1.6, radius: 0.375 };

/** `usualBottom` is where the feet are taken to be, if the game does not say. */
export function shapeOf(actor: Actor, usualBottom: number): Shape {
  const bottom = actor.bottom ?? usualBottom;
  const top = actor.top ?? bottom + USUAL_SHAPE.top;
  // In proportion, so that the eye of a crouching player is still inside their body.
  const eye = actor.eyeHeight ?? bottom + ((top - bottom) * USUAL_SHAPE.eye) / USUAL_SHAPE.top;
  return { bottom, top, eye, radius: actor.radius ?? USUAL_SHAPE.radius };
}
