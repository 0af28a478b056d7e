// The overview of a match whose map has a level.

import assert from "node:assert/strict";
import { test } from "node:test";

import { HEAT_MAP_LEGEND, importMatch, once, service } from "./fixture.js";
import { type Block, slab, writeLevel } from "./levels.js";
import { pixelsAround } from "./pixels.js";
import { COMPONENTS, everyTick, standing } from "./range.js";
import { label, number, TICK_RATE, writeLines } from "./traces.js";
import { Visitor } from "./visitor.js";

/** Two storeys under one roof. The upper one covers the west half, and each has a wall of its own. */
const HOUSE: Block[] = [
  slab(0),
  { from: [-20, 3.75, -20], to: [0, 4, 20] },
  slab(8),
  { from: [-9, 0, -8], to: [-7, 3.75, 8] },
  { from: [-15, 4, -8], to: [-13, 7.75, 8] },
];

/** Ann and Bo are downstairs, 4 m apart. Cy and a flag are upstairs. Each segment begins a window. */
const houseMatch = once(async () => {
  await service.addMap("house", await writeLevel(HOUSE));
  await service.addMap("house", await writeLevel([slab(0)]), "--version", "razed");
  const set = {
    1: standing("Ann", "red", -4, 0, 4),
    2: standing("Bo", "blue", 0, 0, 4),
    3: standing("Cy", "blue", -10, 4, 4),
    4: { body: { x: -17, y: 4, z: 12 }, goal: { what: "flag" } },
  };
  const segment = (seconds: number, data: object) => ({
    tick: seconds * TICK_RATE,
    events: [{ type: "segment", data }],
  });
  const ticks = everyTick(60 * TICK_RATE, [
    { tick: 0, set },
    { tick: 3 * TICK_RATE, set: { 2: { body: { x: -2, y: 4 } } } }, // Bo goes upstairs.
    { tick: 7 * TICK_RATE, set: { 2: { body: { x: 0, y: 0 } } } },
    segment(30, { map: "house", map_version: "razed" }),
    segment(40, { map: "field" }),
    segment(50, { map: "house" }),
  ]);
  const components = [...COMPONENTS, { name: "goal", fields: [label("what", "objective")] }];
  return importMatch(writeLines({ map: "house", axes: "godot", components }, ticks), "house");
});

/** Says what the overview shows at a point, given as metres right of and below Ann. */
async function groundAt(visitor: Visitor, right: number, down: number) {
  const picture = await visitor.picture();
  const [ann, bo] = [picture.player("Ann"), picture.player("Bo")];
  const metre = (bo.x - ann.x) / 4;
  const [left, top] = await visitor.pointOf(".overview", { x: 0, y: 0 });
  const point = { x: left + ann.x + right * metre, y: top + ann.y + down * metre };
  const [[red]] = await pixelsAround(visitor.page, point);
  if (red > 110) return "wall";
  return red > 55 ? "floor" : "dim";
}

/** Returns what is shown where the lower wall is, where the upper wall is, and in the east half. */
async function planOf(visitor: Visitor): Promise<string[]> {
  return [
    await groundAt(visitor, -4, -4),
    await groundAt(visitor, -10, -4),
    await groundAt(visitor, 6, -4),
  ];
}

async function fadedLabels(visitor: Visitor): Promise<string[]> {
  const { labels } = await visitor.picture();
  return labels
    .filter(({ opacity }) => opacity < 0.5)
    .map(({ text }) => text)
    .sort();
}

test("the overview shows one floor of the level, chosen by the players or by the user", async (t) => {
  const visitor = await Visitor.open(t, { viewport: { width: 1100, height: 600 } });
  const url = await houseMatch();
  await visitor.watch(`${url}&t=1`);
  await visitor.sees("Auto 1/3", ".floors");
  assert.deepEqual(await planOf(visitor), ["wall", "floor", "floor"]);
  const windows = visitor.requests.filter(({ pathname }) => /windows\/\d+$/.test(pathname));
  assert.equal(windows.length, 1, `for a guess, it asked for ${windows.join(" ")}`);
  assert.deepEqual((await visitor.picture()).arrows, ["up"]);
  assert.deepEqual(await fadedLabels(visitor), ["Cy", "flag"]);

  await visitor.press("PageUp");
  await visitor.hasParameter("floor", /^2$/);
  assert.deepEqual(await planOf(visitor), ["floor", "wall", "dim"]);
  assert.deepEqual((await visitor.picture()).arrows, ["down", "down"]);
  assert.deepEqual(await fadedLabels(visitor), ["Ann", "Bo"]);
  await visitor.press("o");
  await visitor.sees("Auto 1/3", ".floors");

  await visitor.page.locator(".scoreboard button", { hasText: "Cy" }).click();
  await visitor.sees("Auto 2/3", ".floors");
  await visitor.button("Floor above").click();
  await visitor.sees("Floor 3/3", ".floors");
});

test("with nobody followed, the floor changes within two seconds of the players", async (t) => {
  const visitor = await Visitor.open(t);
  const url = await houseMatch();
  await visitor.watch(`${url}&t=3.5`);
  await visitor.sees("Auto 1/3", ".floors");
  await visitor.page.goto(`${url}&t=4`);
  await visitor.sees("Auto 2/3", ".floors");
});

test("each version of a map is fetched once, and a map with no level is guessed", async (t) => {
  const visitor = await Visitor.open(t);
  const url = await houseMatch();
  for (const seconds of [1, 35, 45, 55, 35]) {
    await visitor.page.goto(`${url}&t=${seconds}`);
    await visitor.seesTick(seconds * TICK_RATE, ".overview");
    const legend = await visitor.page.locator(".legend").innerText();
    assert.equal(legend, seconds === 45 ? HEAT_MAP_LEGEND : "");
    assert.equal(await visitor.page.locator(".floors").isVisible(), [1, 55].includes(seconds));
  }
  const levels = visitor.requests.filter(({ pathname }) => pathname.endsWith("map.glb"));
  assert.deepEqual(
    levels.map(({ search }) => search),
    ["", "?tick=600", "?tick=800"],
  );
});

test("a game that is drawn from the side has its level cut through where the players are", async (t) => {
  const platform: Block = { from: [-6, -2, -1], to: [6, 0, 1] };
  const backdrop: Block = { from: [-12, -6, -9], to: [12, 10, -8] };
  const foreground: Block = { from: [-12, -6, 3], to: [12, 10, 4] };
  await service.addMap("stage", await writeLevel([platform, backdrop, foreground]));
  const body = { name: "body", fields: [number("x", "position.x"), number("y", "position.y")] };
  const set = {
    1: { ...standing("Ann", "red", 0, 0, 0), body: { x: 0, y: 0 } },
    2: { ...standing("Bo", "blue", 0, 0, 0), body: { x: 4, y: 0 } },
  };
  const header = { map: "stage", axes: "godot", components: [COMPONENTS[0], body] };
  const visitor = await Visitor.open(t);
  await visitor.watch(`${await importMatch(writeLines(header, [{ tick: 0, set }]), "stage")}&t=0`);
  assert.equal(await groundAt(visitor, -3, 1.5), "wall");
  assert.equal(await groundAt(visitor, -3, -3), "dim");
});
