// Small matches whose every value a test can work out.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { scratchDirectory } from "../../../testing/programs.js";

export const TICK_RATE = 20;
export const HOSTILE = `<img src=x onerror="document.title='owned'">`;

const PLAYERS = [
  { id: "ann", name: "Ann", team: "red" },
  { id: "bo", name: "Bo", team: "blue" },
  { id: "cy", name: "Cy", team: "blue" },
];

export interface Script {
  readonly seconds?: number;
  readonly game?: string;
  readonly map?: string;
  /** In place of "Cy", who dies at 15 s. */
  readonly name?: string;
  readonly weapon?: string;
  /** Each begins a window, so that a live match soon has several. */
  readonly segmentTicks?: number;
  readonly positions?: boolean;
}

/** Ann kills Bo at 12 s and Cy at 15 s, and Bo kills Ann at 31 s. Each x is a quarter of the tick. */
export function writeTrace(script: Script = {}): string {
  const { seconds = 40, game = "tag", map = "meadow", name = "Cy", weapon = "rail" } = script;
  const position = (axis: string) => ({
    name: axis,
    type: "float",
    role: script.positions === false ? undefined : `position.${axis}`,
  });
  const label = (field: string, role = field) => ({ name: field, type: "string", role });
  const components = [
    { name: "who", fields: [label("id", "player"), label("name"), label("team")] },
    { name: "body", fields: [position("x"), position("y")] },
    { name: "round", fields: [{ name: "number", type: "int" }] },
  ];
  const kills = new Map([
    [12 * TICK_RATE, { actor: "ann", target: "bo" }],
    [15 * TICK_RATE, { actor: "ann", target: "cy" }],
    [31 * TICK_RATE, { actor: "bo", target: "ann" }],
  ]);
  const lines = Array.from({ length: seconds * TICK_RATE + 1 }, (_, tick) => {
    const set = PLAYERS.map((who, i) => ({
      who: who.id === "cy" ? { ...who, name } : who,
      body: { x: tick / 4, y: 40 * i + 10 * Math.sin(tick / 30 + i) },
    }));
    const kill = kills.get(tick);
    const events = [
      ...(tick % (script.segmentTicks ?? NaN) === 0 ? [{ type: "segment" }] : []),
      ...(kill ? [{ type: "kill", ...kill, data: { weapon } }] : []),
    ];
    return {
      tick,
      set: { ...Object.fromEntries(set.entries()), 9: { round: { number: 7 } } },
      events,
    };
  });
  const path = join(scratchDirectory(), "match.jsonl");
  const header = { trace: 1, game, map, tick_rate: TICK_RATE, components };
  writeFileSync(path, [header, ...lines].map((line) => JSON.stringify(line)).join("\n"));
  return path;
}
