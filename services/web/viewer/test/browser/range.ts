// A shooting range in Godot's axes, which are also glTF's. Ann stands at the origin, and kills each
// of the others in turn. They stand 10 m from her, each behind a different kind of cover.

import { importMatch, once, service } from "./fixture.js";
import { type Block, slab, writeLevel } from "./levels.js";
import { HTML_INJECTION, kill, label, number, type Tick, writeLines } from "./traces.js";

/** By victim. */
export const RANGE_KILLS = { wall: 120, glass: 140, low: 160, peek: 180, gone: 200 };
/** Peek steps out from behind the wall on this tick, while Ann still faces Low. */
export const PEEK_TICK = 156;
/** Ann turns from Low to Peek on this tick. */
export const TURN_TICK = 170;

const COVER: Block[] = [
  slab(0),
  { from: [-2, 0, -5.2], to: [2, 3, -5] },
  { from: [5, 0, -2], to: [5.2, 3, 2], glass: true },
  // Only the top 20 cm of Low can be seen over this.
  { from: [-2, 0, 5], to: [2, 1.6, 5.2] },
];

export const COMPONENTS = [
  { name: "who", fields: [label("id", "player"), label("name"), label("team")] },
  { name: "body", fields: ["x", "y", "z"].map((axis) => number(axis, `position.${axis}`)) },
  { name: "aim", fields: [number("yaw"), number("pitch")] },
];

export function standing(name: string, team: string, x: number, y: number, z: number) {
  return { who: { id: name.toLowerCase(), name, team }, body: { x, y, z } };
}

const TICKS: Tick[] = [
  {
    tick: 0,
    set: {
      1: { ...standing("Ann", "red", 0, 0, 0), aim: { yaw: 0, pitch: 0 } },
      2: standing("Wall", "blue", 0, 0, -10),
      3: {
        ...standing("Glass", "blue", 10, 0, 0),
        who: { id: "glass", name: HTML_INJECTION, team: "blue" },
      },
      4: standing("Low", "blue", 0, 0, 10),
      5: standing("Peek", "blue", -3, 0, -10),
    },
  },
  { tick: 130, set: { 1: { aim: { yaw: -90 } } } },
  { tick: 150, set: { 1: { aim: { yaw: 180 } } } },
  { tick: PEEK_TICK, set: { 5: { body: { x: -6 } } } },
  { tick: TURN_TICK, set: { 1: { aim: { yaw: 45 } } } },
  ...Object.entries(RANGE_KILLS).map(([victim, tick]) => ({ tick, events: [kill("ann", victim)] })),
];

/** Returns a line for every tick up to `last`, with whatever `changes` has for it. */
export function everyTick(last: number, changes: readonly Tick[]): Tick[] {
  return Array.from({ length: last + 1 }, (_, tick) => ({
    tick,
    ...changes.find((change) => change.tick === tick),
  }));
}

/** Returns the match's URL in the viewer. */
export const rangeMatch = once(async () => {
  await service.addMap("range", await writeLevel(COVER));
  const header = { map: "range", axes: "godot", components: COMPONENTS };
  return importMatch(writeLines(header, everyTick(220, TICKS)), "range");
});
