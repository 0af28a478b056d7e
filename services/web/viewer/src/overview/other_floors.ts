// Tells apart the players who are not on the floor that is shown: they fade, and get an arrow.

import type { Point } from "../match/actor_reader.js";
import type { Floors } from "./floors.js";
import type { PlayerFigure, Scene } from "./scene.js";

const OPACITY = 0.45;
const ARROW_PIXELS = 4;

export interface OffFloorPlayer {
  readonly figure: PlayerFigure;
  /** It is 1 for a player who is above the floor, and -1 for one below. */
  readonly side: number;
}

export function fadeOtherFloors(scene: Scene, floors: Floors, floor: number) {
  const offFloor: OffFloorPlayer[] = [];
  const players = scene.players.map((figure) => {
    const side = floors.sideOf(figure.actor, floor);
    if (side === 0) return figure;
    if (!figure.dead) offFloor.push({ figure, side });
    return { ...figure, opacity: OPACITY * figure.opacity, trail: [] };
  });
  return { scene: { ...scene, players }, offFloor };
}

export function paintFloorArrow(
  context: CanvasRenderingContext2D,
  { figure, side }: OffFloorPlayer,
  centre: Point,
  radius: number,
): void {
  const x = centre.x + radius + 2 * ARROW_PIXELS;
  context.beginPath();
  context.lineTo(x, centre.y - side * ARROW_PIXELS);
  context.lineTo(x - ARROW_PIXELS, centre.y + side * ARROW_PIXELS);
  context.lineTo(x + ARROW_PIXELS, centre.y + side * ARROW_PIXELS);
  context.fillStyle = figure.colour;
  context.fill();
}
