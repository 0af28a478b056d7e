// First person must show what the player saw. These tests judge it by the pixels on the screen.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import type { vec3 } from "@gltf-transform/core";

import { run, scratchDirectory } from "../../../testing/programs.js";
import type { EventJson } from "../../src/api.js";
import { arenaMatch } from "./arena.js";
import { CONVENTIONS } from "./conventions.js";
import { importMatch, service } from "./fixture.js";
import { type Block, slab, writeLevel } from "./levels.js";
import { hueOf, type Rgb, underCrosshair } from "./pixels.js";
import { COMPONENTS, everyTick, RANGE_KILLS, rangeMatch, standing } from "./range.js";
import { label, number, TICK_RATE, writeLines } from "./traces.js";
import { SMALL, Visitor } from "./visitor.js";

/** Where each engine's exporter puts a point of the game's world. */
const EXPORTERS: Record<string, (point: Record<string, number>) => vec3> = {
  quake: ({ x, y, z }) => [x, z, -y],
  godot: ({ x, y, z }) => [x, y, z],
  unreal: ({ x, y, z }) => [x, z, y],
  unity: ({ x, y, z }) => [-x, y, z],
};

function greenCube(centre: vec3, half: number): Block {
  const from = centre.map((value) => value - half) as vec3;
  const to = centre.map((value) => value + half) as vec3;
  return { from, to, colour: [0, 1, 0, 1] };
}

function yellownessOf([red, green, blue]: Rgb): number {
  return (red + green) / 2 - blue;
}

test("in first person, every rifle kill of Arena has its victim under the crosshair", async (t) => {
  const { url, byRifle } = await arenaMatch();
  const visitor = await Visitor.open(t, SMALL);
  const { page } = visitor;
  // A team's colour would not say which player is there, and a teammate may stand in the way. But
  // reviewing a kill tints its victim gold, so the pixels change only if they show that victim.
  const isOnVictim = async (match: string, { tick, actor, target }: EventJson) => {
    await page.goto(`${match}&kill=${tick}-${target}&follow=${actor}&view=first`);
    await visitor.seesTick(tick, ".view3d");
    await visitor.sees(`Following ${actor}`, ".caption");
    const tinted = await underCrosshair(page);
    await visitor.press("Escape");
    await page.locator(".review").waitFor({ state: "hidden" });
    const plain = await underCrosshair(page);
    return tinted.some((pixel, i) => yellownessOf(pixel) > yellownessOf(plain[i]) + 10);
  };
  for (const kill of byRifle) {
    assert.ok(await isOnVictim(url, kill), `${kill.actor} misses ${kill.target} on ${kill.tick}`);
  }
  assert.equal(await visitor.page.getByText("Level guessed").count(), 0, "Arena stored no level");

  // The same check must fail for some kill once the recording no longer says what the killer saw.
  const trace = await run("reel", "export", "yard", "--server", service.grpc, "-o", "-");
  const path = join(scratchDirectory(), "unlagged.jsonl");
  writeFileSync(path, trace.replace('"role":"view_lag"', '"role":null'));
  const unlagged = await importMatch(path, "yard-unlagged");
  for (const kill of byRifle) {
    if (!(await isOnVictim(unlagged, kill))) return;
  }
  assert.fail("the lag made no difference, so this showed nothing");
});

test("a wall hides a player and their name, unless the user asks to see through it", async (t) => {
  const visitor = await Visitor.open(t, SMALL);
  const { page } = visitor;
  await visitor.watch(`${await rangeMatch()}&kill=${RANGE_KILLS.wall}-wall&follow=ann&view=first`);
  await visitor.seesTick(RANGE_KILLS.wall, ".view3d");
  assert.equal(hueOf(await underCrosshair(page)), "grey");
  assert.deepEqual(await page.locator(".tags :visible").allInnerTexts(), []);

  await visitor.press("Escape", "x");
  await visitor.hasParameter("xray", /^1$/);
  assert.equal(hueOf(await underCrosshair(page)), "blue");
  assert.deepEqual(await page.locator(".tags :visible").allInnerTexts(), ["Peek", "Wall"]);

  await page.goto(`${await rangeMatch()}&t=${RANGE_KILLS.glass / TICK_RATE}&follow=ann&view=first`);
  await visitor.seesTick(RANGE_KILLS.glass, ".view3d");
  assert.equal(hueOf(await underCrosshair(page)), "blue", "glass hides nobody");
  await visitor.sees("<img src=x", ".tags");
});

test("a level is where each engine's exporter puts it", async (t) => {
  const visitor = await Visitor.open(t, SMALL);
  for (const [engine, toGltf] of Object.entries(EXPORTERS)) {
    // Ann aims at a small cube that is 12 m east, 5 m north and 3 m above her eye.
    const convention = CONVENTIONS[engine];
    const degrees = (across: number, along: number) => (Math.atan2(across, along) * 180) / Math.PI;
    const aim = { yaw: convention.yaw(degrees(12, 5)), pitch: convention.pitch(degrees(3, 13)) };
    const ann = { ...standing("Ann", "red", 0, 0, 0), body: convention.position([1, 2, 0]), aim };
    const cube = greenCube(toGltf(convention.position([13, 7, 4.6])), 0.2);
    await service.addMap(`${engine}-cube`, await writeLevel([cube]));
    const header = { map: `${engine}-cube`, axes: engine, components: COMPONENTS };
    const url = await importMatch(
      writeLines(header, [{ tick: 0, set: { 1: ann } }]),
      `${engine}-3d`,
    );
    await visitor.page.goto(`${url}&t=0&view=first`);
    await visitor.sees(`${engine}-3d`, "h1");
    await visitor.seesTick(0, ".view3d");
    assert.equal(hueOf(await underCrosshair(visitor.page)), "green", engine);
  }
});

test("the view is that of the entity with the eye, and feet are found on the level", async (t) => {
  const exact = {
    name: "view",
    fields: [number("yaw"), number("pitch"), number("eye", "eye_height")],
  };
  const owner = { name: "owner", fields: [label("id", "player")] };
  const set = {
    // As in Quake, positions are 0.75 m above the feet, and the body's angles are only roughly right.
    1: { ...standing("Ann", "red", 0, 0.75, 0), aim: { yaw: 5, pitch: 5 } },
    2: { owner: { id: "ann" }, view: { yaw: 0, pitch: 0, eye: 0.25 } },
    3: standing("Bo", "blue", 5, 0.75, -10),
  };
  const events = [{ type: "kill", actor: "ann", target: "bo" }];
  await service.addMap("crouch", await writeLevel([slab(0), greenCube([0, 1, -10], 0.15)]));
  const header = { map: "crouch", axes: "godot", components: [...COMPONENTS, exact, owner] };
  const ticks = everyTick(20, [
    { tick: 0, set },
    { tick: 20, events },
  ]);
  const url = await importMatch(writeLines(header, ticks), "crouch");

  const visitor = await Visitor.open(t, SMALL);
  await visitor.watch(`${url}&kill=20-bo&follow=ann&view=first`);
  await visitor.seesTick(20, ".view3d");
  assert.equal(hueOf(await underCrosshair(visitor.page)), "green");
  await visitor.sees("assumed: feet 0.75 m below the position", ".review li");
});
