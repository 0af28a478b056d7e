// Fades whatever is not on the floor that is shown. A player there also gets an arrow.

import type { Point } from "../match/actor_reader.js";
import type { Floors } from "./floors.js";
import type { Marker, PlayerFigure, Scene } from "./scene.js";

const OPACITY = 0.45;
const ARROW_PIXELS = 4;

export interface OffFloorPlayer {
  readonly figure: PlayerFigure;
  /** It is 1 for a player who is above the floor, and -1 for one below. */
  readonly side: number;
}

export function fadeOtherFloors(scene: Scene, floors: Floors, floor: number) {
  const fade = <T extends Marker | PlayerFigure>(figure: T): T => {
    if (floors.sideOf(figure.actor, floor) === 0) return figure;
    return { ...figure, opacity: OPACITY * figure.opacity, trail: [] };
  };
  const offFloor: OffFloorPlayer[] = scene.players
    .map((figure) => ({ figure, side: floors.sideOf(figure.actor, floor) }))
    .filter(({ figure, side }) => side !== 0 && !figure.dead);
  const faded = {
    players: scene.players.map(fade),
    ghosts: scene.ghosts.map(fade),
    areas: scene.areas.map(fade),
    objectives: scene.objectives.map(fade),
  };
  return { scene: { ...scene, ...faded }, offFloor };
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
