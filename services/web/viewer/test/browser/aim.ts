// An honest kill must look honest, and a shot that points elsewhere must not.

import assert from "node:assert/strict";
import { test } from "node:test";

import { arenaMatch } from "./arena.js";
import { HEAT_MAP_LEGEND, importMatch } from "./fixture.js";
import { distance, intersects } from "./picture.js";
import { kill, player, TICK_RATE, type Tick, writeTicks } from "./traces.js";
import { Visitor } from "./visitor.js";

const LAG = 4;
/** Just inside the second window, so that what Ann saw is in the first. */
const KILL_TICK = 10 * TICK_RATE + 2;

/**
 * Bo runs past Ann at half a metre a tick, and is due east of her `LAG` ticks before she kills him.
 * Her name, aim and lag are on one entity, and her position is on another.
 */
function writeShot(yaw: number | undefined): string {
  const ticks: Tick[] = Array.from({ length: KILL_TICK + 5 }, (_, tick) => {
    const { who, card, body } = player("Ann", "red", 0);
    const controller = { who, card, link: { lag: LAG }, aim: yaw === undefined ? yaw : { yaw } };
    const bo = player("Bo", "blue", 10, Math.max(-15, (tick - (KILL_TICK - LAG)) / 2));
    const events = tick === KILL_TICK ? [kill("ann", "bo")] : [];
    return { tick, set: { 1: controller, 2: bo, 3: { who, body } }, events };
  });
  return writeTicks(ticks);
}

async function pictureOfShot(visitor: Visitor, match: string, yaw?: number, follow = "ann") {
  const url = await importMatch(writeShot(yaw), match);
  await visitor.watch(`${url}&t=${KILL_TICK / TICK_RATE}&follow=${follow}`);
  return visitor.picture();
}

test("at 80 ms of ping, every rifle kill's aim meets the victim as drawn", async (t) => {
  const { url, timeOf, byRifle } = await arenaMatch();
  const visitor = await Visitor.open(t, { viewport: { width: 1280, height: 720 } });
  let missesAtServersPosition = 0;
  for (const { tick, actor, target } of byRifle) {
    await visitor.page.goto(`${url}&t=${timeOf(tick)}&follow=${actor}`);
    await visitor.reachesTick(tick);
    await visitor.sees(`Following ${actor}`, ".caption");
    const picture = await visitor.picture();
    const victim = picture.player(target ?? "");
    const killer = picture.player(actor ?? "");
    const shot = picture.shots.find(([from]) => distance(from, killer) < 0.01);
    assert.ok(shot && intersects(shot, victim), `${actor} misses ${target} on tick ${tick}`);
    if (!picture.ghostsLike(victim).some((ghost) => intersects(shot, ghost))) {
      missesAtServersPosition++;
    }
  }
  t.diagnostic(`${missesAtServersPosition} of ${byRifle.length} miss the server's position`);
  assert.ok(missesAtServersPosition > 0, "the lag made no difference, so this showed nothing");
});

test("the others are drawn where the followed player saw them, with ghosts", async (t) => {
  const visitor = await Visitor.open(t);
  const picture = await pictureOfShot(visitor, "hit", 0);
  const [ann, bo] = [picture.player("Ann"), picture.player("Bo")];
  const [ghost] = picture.ghostsLike(bo);
  const metre = (bo.x - ann.x) / 10;
  assert.equal(bo.y, ann.y);
  assert.equal(((bo.y - ghost.y) / metre).toFixed(3), (LAG / 2).toFixed(3));
  assert.ok(intersects(picture.shots[0], bo));
  assert.deepEqual(picture.ghostsLike(ann), []);
  await visitor.sees("As Ann saw it", ".legend p");

  await visitor.button("Stop following").click();
  await visitor.page.getByText("saw it").waitFor({ state: "hidden" });
});

test("a shot that points elsewhere is drawn as a miss", async (t) => {
  const picture = await pictureOfShot(await Visitor.open(t), "miss", -30);
  const [[from, to]] = picture.shots;
  const degreesClockwise = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  assert.equal(degreesClockwise.toFixed(3), "30.000");
  assert.ok(!intersects([from, to], picture.player("Bo")));
});

test("with no one followed, a kill is still marked where its killer saw the victim", async (t) => {
  const picture = await pictureOfShot(await Visitor.open(t), "wide", 0, "");
  const [[, end]] = picture.shots;
  assert.equal(picture.rings.length, 1, "the mark, and no ghosts");
  assert.ok(distance(end, picture.rings[0]) < 0.01);
});

test("a game with no yaw gets no line", async (t) => {
  const picture = await pictureOfShot(await Visitor.open(t), "blind");
  assert.ok(picture.player("Bo"));
  assert.deepEqual(picture.shots, []);
});

test("a guessed level says so, and is faint and has no edge", async (t) => {
  // Ann paces to and fro, and then leaves, so that only the heat map is in the picture.
  const pacing = Array.from({ length: 400 }, (_, tick) => ({
    tick,
    set: { 1: player("Ann", "red", Math.abs(tick / 4 - 50), 20 * Math.sin(tick / 40)) },
  }));
  const url = await importMatch(
    writeTicks([...pacing, { tick: 400, remove: [1] }, { tick: 600 }]),
    "path",
  );
  const visitor = await Visitor.open(t);
  await visitor.watch(`${url}&t=30`);
  await visitor.sees(HEAT_MAP_LEGEND, ".legend p");
  await visitor.picture();
  const column = await visitor.page.locator(".overview").evaluate((canvas: HTMLCanvasElement) => {
    // Three pixels side by side, of which at most two are on a line of the grid.
    const strip = canvas.getContext("2d")?.getImageData(canvas.width / 2, 0, 3, canvas.height);
    const red = Array.from(strip?.data ?? []).filter((_, i) => i % 4 === 0);
    return Array.from({ length: canvas.height - 2 }, (_, y) =>
      Math.min(...red.slice(3 * y, 3 * y + 9)),
    );
  });
  const contrast = Math.max(...column) - Math.min(...column);
  const steepest = Math.max(...column.slice(1).map((red, y) => Math.abs(red - column[y])));
  assert.ok(contrast >= 8 && contrast <= 40, `the path stands out by ${contrast} of 255`);
  assert.ok(steepest <= 10, `it changes by ${steepest} from one pixel to the next`);
});
