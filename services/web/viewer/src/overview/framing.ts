// What the camera ought to have in view.

import type { Point } from "../match/actor_reader.js";
import type { Kill } from "../match/event_index.js";
import { clamp } from "../numbers.js";
import { type Area, areaAround, centreOf, extentOf } from "./area.js";
import type { Scene } from "./scene.js";

/** For how long before a kill, and after it, both who take part are kept in view. */
export const FORESIGHT_SECONDS = 2.5;
const AFTERGLOW_SECONDS = 1.5;

const WIDEST_CLOSE_UP = 70;
const SMALLEST_LEVEL = 10;

/** The whole level. Until its ground is known, that is wherever the players are. */
export function wideShot(scene: Scene, level: Area | undefined): Area | undefined {
  if (level) return padded(level, 1.04, 0);
  const figures = scene.players.length > 0 ? scene.players : scene.things;
  const area = areaAround(figures.map(({ place }) => place));
  return area && padded(area, 1.3, SMALLEST_LEVEL);
}

/** A player, with whoever they are about to kill or be killed by. Absent while out of sight. */
export function closeUp(
  scene: Scene,
  player: string,
  coming: readonly Kill[],
  extent: number,
): Area | undefined {
  const placeOf = (id: string) => scene.players.findLast(({ actor }) => actor.player === id)?.place;
  const concerns = ({ killer, victim }: Kill) => killer === player || victim === player;
  const places: (Point | undefined)[] = [placeOf(player)];
  for (const { killer, victim } of coming.filter(concerns))
    places.push(placeOf(killer), placeOf(victim));
  for (const { kill, seconds, killer, victim } of scene.kills) {
    if (concerns(kill) && seconds < AFTERGLOW_SECONDS) places.push(killer?.place, victim?.place);
  }
  const area = areaAround(places.filter((place) => place !== undefined));
  return area && padded(area, 1.5, clamp(0.45 * extent, SMALLEST_LEVEL, WIDEST_CLOSE_UP));
}

/** The level, and any player who has been knocked well off it, as they are in side-on games. */
export function withStrays(level: Area, scene: Scene): Area {
  const { left, top, right, bottom } = level;
  const margin = extentOf(level) / 12;
  const around = scene.players.flatMap(({ place: { x, y } }) => [
    { x: x - margin, y: y - margin },
    { x: x + margin, y: y + margin },
  ]);
  return areaAround([{ x: left, y: top }, { x: right, y: bottom }, ...around]) ?? level;
}

function padded(area: Area, factor: number, least: number): Area {
  const { x, y } = centreOf(area);
  const halfWidth = Math.max(least, factor * (area.right - area.left)) / 2;
  const halfHeight = Math.max(least, factor * (area.bottom - area.top)) / 2;
  return { left: x - halfWidth, top: y - halfHeight, right: x + halfWidth, bottom: y + halfHeight };
}
