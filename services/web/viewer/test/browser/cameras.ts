// The 3D view's cameras, and how it copes with a browser that cannot draw it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { HEAT_MAP_LEGEND, importMatch } from "./fixture.js";
import { hueOf, pixelsAround, underCrosshair } from "./pixels.js";
import { COMPONENTS, everyTick, RANGE_KILLS, rangeMatch, standing } from "./range.js";
import { label, number, writeLines } from "./traces.js";
import { SMALL, Visitor } from "./visitor.js";

declare global {
  /** How many times the page has cleared a WebGL canvas, which it does once for each picture. */
  var pictures: number;
}

async function hueInMiddle(visitor: Visitor) {
  const [x, y] = await visitor.pointOf(".view3d", { x: 0.5, y: 0.5 });
  return hueOf(await pixelsAround(visitor.page, { x, y }));
}

/** Runs in the page, before the viewer does. */
function countPictures(): void {
  globalThis.pictures = 0;
  const { prototype } = WebGL2RenderingContext;
  const spy = new Proxy(Reflect.get(prototype, "clear"), {
    apply(original, context, args) {
      globalThis.pictures++;
      Reflect.apply(original, context, args);
    },
  });
  Reflect.set(prototype, "clear", spy);
}

test("3D loads when asked for, works by keyboard, is in the link, and rests when still", async (t) => {
  const visitor = await Visitor.open(t, SMALL);
  const { page } = visitor;
  await page.addInitScript(countPictures);
  const url = await rangeMatch();
  await visitor.watch(`${url}&t=1`);
  await visitor.seesTick(20, ".overview");
  const lazyParts = () => visitor.requests.filter(({ pathname }) => /view3d|review/.test(pathname));
  assert.deepEqual(lazyParts(), []);

  await visitor.press("v");
  await visitor.sees("Following Ann", ".caption");
  await visitor.press("+");
  await visitor.seesTick(20, ".view3d");
  assert.equal(lazyParts().length, 1);
  await visitor.press("r", "+");
  await visitor.hasParameter("fov", /^49\.68$/);

  await visitor.press("r", "v", "v");
  await visitor.hasParameter("camera", /^0_3\.14_3\.86_90_-15$/);
  await page.keyboard.down("d");
  await visitor.hasParameter("camera", /^[1-9][\d.]*_3\.14_3\.86_90_-15$/);
  await page.keyboard.up("d");
  await visitor.press("Shift+ArrowLeft");
  await visitor.hasParameter("camera", /_(9[1-9]|90\.|1\d\d)[\d.]*_-15$/);
  assert.equal(await visitor.tick(), 20, "turning did not seek");

  // This camera is on the far side of the wall, and looks back at the player who hides there.
  await page.goto(`${url}&t=0&view=free&camera=0_1_-14_-90_0`);
  await visitor.seesTick(0, ".view3d");
  assert.equal(await hueInMiddle(visitor), "blue");
  const drawn = await page.evaluate(async () => {
    const before = pictures;
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    return { before, after: pictures };
  });
  assert.ok(drawn.before > 0);
  assert.equal(drawn.after, drawn.before);
});

test("with no level, 3D has the guessed ground, areas and objectives, and survives a lost context", async (t) => {
  const thing = {
    name: "thing",
    fields: [number("radius", "area"), label("is", "objective"), label("team")],
  };
  const set = {
    1: { ...standing("Ann", "red", 0, 7, 0), aim: { yaw: 0, pitch: 0 } },
    2: standing("Bo", "blue", 8, 7, 0),
    3: { body: { x: 1, y: 8.6, z: -10 }, thing: { radius: 3, is: "", team: "red" } },
    4: { body: { x: -3, y: 7, z: -10 }, thing: { radius: 0, is: "Bomb", team: "" } },
  };
  const walk = everyTick(40, []).map(({ tick }) => ({
    tick,
    set: { 2: { body: { z: -tick / 4 } } },
  }));
  const header = { axes: "godot", components: [...COMPONENTS, thing] };
  const url = await importMatch(writeLines(header, [{ tick: 0, set }, ...walk.slice(1)]), "smoke");
  const visitor = await Visitor.open(t, SMALL);
  const { page } = visitor;
  await visitor.watch(`${url}&t=2&follow=ann&view=first`);
  await visitor.seesTick(40, ".view3d");
  await visitor.sees(HEAT_MAP_LEGEND, ".legend p");
  await visitor.sees("Bomb", ".tags");
  assert.equal(hueOf(await underCrosshair(page)), "red");

  const context = await page
    .locator(".view3d canvas")
    .evaluateHandle((canvas: HTMLCanvasElement) =>
      canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context"),
    );
  await context.evaluate((extension) => extension?.loseContext());
  await visitor.seesTick(40, ".overview");
  await visitor.sees("taken the 3D view away", ".status");
  await context.evaluate((extension) => extension?.restoreContext());
  await visitor.seesTick(40, ".view3d");
  assert.equal(hueOf(await underCrosshair(page)), "red");

  // From just above Bo's path, the ground is there at his height, and not beside it.
  const brightnessBelow = async (x: number, tick: number) => {
    await page.goto(`${url}&t=${tick / 20}&view=free&camera=${x}_8_-7_0_-90`);
    await visitor.seesTick(tick, ".view3d");
    const [middleX, middleY] = await visitor.pointOf(".view3d", { x: 0.5, y: 0.5 });
    const [[red]] = await pixelsAround(page, { x: middleX, y: middleY });
    return red;
  };
  assert.ok((await brightnessBelow(8, 0)) > (await brightnessBelow(12, 1)) + 15);
});

test("with no WebGL the viewer says so, and the overview and the review still work", async (t) => {
  const visitor = await Visitor.open(t, SMALL);
  await visitor.page.addInitScript(() => {
    const { prototype } = HTMLCanvasElement;
    const without = new Proxy(Reflect.get(prototype, "getContext"), {
      apply(original, canvas, args: string[]): unknown {
        return args[0] === "2d" ? Reflect.apply(original, canvas, args) : null;
      },
    });
    Reflect.set(prototype, "getContext", without);
  });
  await visitor.page.goto(`${await rangeMatch()}&kill=${RANGE_KILLS.wall}-wall&view=first`);
  await visitor.sees("has no WebGL", ".status");
  assert.ok((await visitor.picture()).player("Ann"));
  await visitor.sees("out of sight", ".review dl");
});
