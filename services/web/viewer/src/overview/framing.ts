// Chooses the area that the camera should show.

import type { Point } from "../match/actor_reader.js";
import type { Kill } from "../match/event_index.js";
import { clamp } from "../numbers.js";
import { type Area, areaAround, centreOf, extentOf } from "./area.js";
import type { Scene } from "./scene.js";

/** The killer and the victim are both kept in view for this long before and after a kill. */
export const BEFORE_KILL_SECONDS = 2.5;
const AFTER_KILL_SECONDS = 1.5;

const MAX_CLOSE_UP_METRES = 70;
const MIN_VIEW_METRES = 10;
/** Within those limits, a close-up shows at least this fraction of the level. */
const CLOSE_UP_FRACTION = 0.45;

// How much larger the view is than what it has to contain.
const LEVEL_PADDING = 1.04;
const PLAYERS_PADDING = 1.3;
const CLOSE_UP_PADDING = 1.5;

/** Frames the whole level. Until the level's area is known, it frames the players. */
export function wideShot(scene: Scene, level: Area | undefined): Area | undefined {
  if (level) return padded(level, LEVEL_PADDING, 0);
  const figures = scene.players.length > 0 ? scene.players : scene.objects;
  const area = areaAround(figures.map(({ position }) => position));
  return area && padded(area, PLAYERS_PADDING, MIN_VIEW_METRES);
}

/**
 * Frames a player, and anyone they are about to kill or be killed by. Returns undefined if none
 * of them is in the scene. `extent` is the level's longer side.
 */
export function closeUp(
  scene: Scene,
  player: string,
  upcomingKills: readonly Kill[],
  extent: number,
): Area | undefined {
  const positionOf = (id: string) =>
    scene.players.findLast(({ actor }) => actor.player === id)?.position;
  const involvesPlayer = ({ killer, victim }: Kill) => killer === player || victim === player;
  const positions: (Point | undefined)[] = [positionOf(player)];
  for (const { killer, victim } of upcomingKills.filter(involvesPlayer)) {
    positions.push(positionOf(killer), positionOf(victim));
  }
  for (const { kill, seconds, killer, victim } of scene.kills) {
    if (involvesPlayer(kill) && seconds < AFTER_KILL_SECONDS) {
      positions.push(killer?.position, victim?.position);
    }
  }
  const area = areaAround(positions.filter((position) => position !== undefined));
  const minSide = clamp(CLOSE_UP_FRACTION * extent, MIN_VIEW_METRES, MAX_CLOSE_UP_METRES);
  return area && padded(area, CLOSE_UP_PADDING, minSide);
}

/**
 * Grows the level's area to include players who are knocked off it, as happens in side-view
 * games.
 */
export function includingPlayers(level: Area, scene: Scene): Area {
  const { left, top, right, bottom } = level;
  const margin = extentOf(level) / 12;
  const around = scene.players.flatMap(({ position: { x, y } }) => [
    { x: x - margin, y: y - margin },
    { x: x + margin, y: y + margin },
  ]);
  return areaAround([{ x: left, y: top }, { x: right, y: bottom }, ...around]) ?? level;
}

function padded(area: Area, factor: number, minSide: number): Area {
  const { x, y } = centreOf(area);
  const halfWidth = Math.max(minSide, factor * (area.right - area.left)) / 2;
  const halfHeight = Math.max(minSide, factor * (area.bottom - area.top)) / 2;
  return { left: x - halfWidth, top: y - halfHeight, right: x + halfWidth, bottom: y + halfHeight };
}
