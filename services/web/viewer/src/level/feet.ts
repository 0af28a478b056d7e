// Estimates where a player's feet are, for a game that records no `bounds.bottom`. Quake's position
// is 0.75 m above the feet, for example, and a Godot capsule's is its middle.

import type { TickRange } from "@reel/decoder";

import type { ActorReader } from "../match/actor_reader.js";
import type { FrameCache } from "../match/frame_cache.js";
import type { Level } from "./level.js";

const MOMENTS = 60;
const MIN_SAMPLES = 10;
/** A position that is further above the ground than this is in the air, whatever the game. */
const MAX_CLEARANCE_METRES = 2;
const BIN_METRES = 0.05;

/**
 * Returns how far above the ground players' positions most often are during `ticks`, which must be
 * decoded. An average would count their jumps. Returns undefined if too few were near the ground.
 */
export function usualClearance(
  level: Level,
  ticks: TickRange,
  frameCache: FrameCache,
  actorReader: ActorReader,
): number | undefined {
  const bins = new Map<number, number[]>();
  for (let moment = 0; moment < MOMENTS; moment++) {
    const sample = frameCache.peek(ticks.from + ((ticks.to - ticks.from) * moment) / MOMENTS);
    for (const { place } of sample ? actorReader.playersIn(sample.frame).values() : []) {
      if (!place) continue;
      const clearance = place.y - (level.groundUnder(place) ?? -Infinity);
      if (clearance > MAX_CLEARANCE_METRES) continue;
      const key = Math.round(clearance / BIN_METRES);
      const bin = bins.get(key) ?? [];
      bin.push(clearance);
      bins.set(key, bin);
    }
  }
  const fullest = [...bins.values()].sort((a, b) => b.length - a.length).at(0) ?? [];
  if (fullest.length < MIN_SAMPLES) return undefined;
  return fullest.sort((a, b) => a - b)[fullest.length >> 1];
}
