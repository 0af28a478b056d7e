import assert from "node:assert/strict";
import { test } from "node:test";

import { BLUE, importMatch, RED, service } from "./fixture.js";
import { distance } from "./picture.js";
import { startLiveMatch } from "./recording.js";
import {
  HTML_INJECTION,
  kill,
  label,
  number,
  player,
  writeLines,
  writeTicks,
  writeTrace,
} from "./traces.js";
import { Visitor } from "./visitor.js";

function segment(data: object = {}) {
  return { type: "segment", data };
}

async function openRounds({ page }: Visitor) {
  await page.getByRole("tab", { name: "Rounds" }).click();
  return page.getByRole("tabpanel", { name: "Rounds" }).getByRole("link");
}

test("rounds are named and numbered as `reel` does it, and can be jumped to", async (t) => {
  const trace = writeTicks([
    { tick: 0, set: { 1: player("Ann", "red", 0) } },
    { tick: 20, events: [segment({ name: HTML_INJECTION })] },
    { tick: 200, events: [segment({ name: 7, map: "tower" })] },
    { tick: 400, events: [segment({ name: true })] },
    { tick: 600 },
  ]);
  const visitor = await Visitor.open(t);
  await visitor.watch(`${await importMatch(trace, "rounds")}&t=0`);
  const rows = await openRounds(visitor);
  assert.deepEqual(
    (await rows.allTextContents()).map((row) => row.trim()),
    [`0:01 ${HTML_INJECTION} #1`, "0:10 7 #2 · tower", "0:20 Round #3"],
  );
  const names = visitor.page.locator(".segment-names span");
  assert.deepEqual(await names.allTextContents(), [HTML_INJECTION, "7", "Round #3"]);

  await rows.nth(1).press("Enter");
  await visitor.seesTime("0:10.00");
  await visitor.sees(/^7$/, ".bar .round");
  await visitor.sees("tower", ".plays [aria-current]");
  await names.last().click();
  await visitor.seesTime("0:20.00");

  const timeAfterKey = [
    ["ArrowRight", "0:25.00"],
    ["[", "0:20.00"],
    ["[", "0:10.00"],
    ["[", "0:01.00"],
    ["[", "0:00.00"],
    ["]", "0:01.00"],
    ["]", "0:10.00"],
  ];
  for (const [key, time] of timeAfterKey) {
    await visitor.press(key);
    await visitor.seesTime(time);
  }
});

test("on a phone, any of hundreds of rounds can be tapped, and no two names overlap", async (t) => {
  const ticks = Array.from({ length: 300 }, (_, i) => ({
    tick: 20 * i,
    set: { 1: player("Ann", "red", i) },
    events: [segment({ name: `round ${i + 1}` })],
  }));
  const viewport = { width: 360, height: 640 };
  const visitor = await Visitor.open(t, { viewport, isMobile: true, hasTouch: true });
  await visitor.watch(`${await importMatch(writeTicks(ticks), "many rounds")}&t=0`);
  const rows = await openRounds(visitor);
  await rows.nth(249).tap();
  await visitor.seesTime("4:09.00");
  await visitor.sees("round 250", ".bar .round");

  const edges = await visitor.page
    .locator(".segment-names span")
    .evaluateAll((names) =>
      names.map((name) => name.getBoundingClientRect()).flatMap(({ left, right }) => [left, right]),
    );
  assert.ok(edges.length >= 6);
  assert.deepEqual(
    edges,
    [...edges].sort((a, b) => a - b),
  );
});

test("a live match's rounds are listed as they begin, and the keyboard keeps its place", async (t) => {
  await startLiveMatch(t, service, writeTrace({ segmentTicks: 10 }), "live rounds");
  const visitor = await Visitor.open(t);
  await visitor.watch(`${service.url}#match=live+rounds`);
  const rows = await openRounds(visitor);
  await rows.nth(1).focus();
  await rows.nth(await rows.count()).waitFor();
  await visitor.press("Enter", "k");
  await visitor.button("Back to live").waitFor();
  assert.match(await visitor.page.locator(":focus").innerText(), /Round #2/);
});

const COMPONENTS = [
  { name: "who", fields: [label("id", "player")] },
  { name: "card", fields: [label("name"), label("team")] },
  { name: "body", fields: [number("x", "position.x"), number("y", "position.y")] },
  { name: "points", fields: [number("score")] },
  { name: "standings", fields: [number("red", "score"), number("blue", "score")] },
  { name: "cloud", fields: [number("radius", "area")] },
  { name: "goal", fields: [label("what", "objective")] },
];

test("the scoreboard shows and sorts by the game's own scores", async (t) => {
  const scoring = (name: string, team: string, score: number) => ({
    ...player(name, team, score),
    points: { score },
  });
  const trace = writeLines({ components: COMPONENTS }, [
    {
      tick: 0,
      set: {
        1: scoring("Ann", "red", -1),
        2: scoring("Bo", "red", 4),
        3: scoring("Cy", "blue", 2),
      },
      events: [kill("ann", "cy")],
    },
    { tick: 20, set: { 8: { card: { name: "", team: "blue" }, points: { score: 9 } } } },
    { tick: 40, remove: [8], set: { 9: { standings: { red: 16, blue: 12 } } } },
  ]);
  const visitor = await Visitor.open(t);
  await visitor.watch(`${await importMatch(trace, "scores")}&t=0`);
  assert.deepEqual(await visitor.scores(), ["Bo 4 0 0", "Ann -1 1 0", "Cy 2 0 1"]);
  assert.deepEqual(await visitor.teams(), ["red 3", "blue 2"]);
  await visitor.press("5");
  await visitor.seesTime("0:01.00");
  assert.deepEqual(await visitor.teams(), ["blue 9", "red 3"]);
  await visitor.press("End");
  await visitor.seesTime("0:02.00");
  assert.deepEqual(await visitor.teams(), ["red 16", "blue 12"]);
});

test("areas and objectives are drawn and labelled, though nothing moves", async (t) => {
  const thing = (name: string, team: string, x: number) => ({
    card: { name, team },
    body: { x, y: 0 },
  });
  const set = {
    1: player("Ann", "red", 0),
    2: player("Bo", "blue", 20),
    3: { who: { id: "bo" }, goal: { what: "bomb" } },
    4: { ...thing("smoke", "", 10), cloud: { radius: 4 } },
    5: { ...thing("spent", "", 5), cloud: { radius: 0 } },
    6: { ...thing("", "red", 15), goal: { what: "flag" } },
    7: { ...thing("", "", 2), goal: { what: "" } },
  };
  const trace = writeLines({ components: COMPONENTS }, [{ tick: 0, set }, { tick: 100 }]);
  const visitor = await Visitor.open(t);
  await visitor.watch(`${await importMatch(trace, "objectives")}&t=4`);
  const picture = await visitor.picture();
  const labels = new Map(picture.labels.map((each) => [each.text, each]));
  const texts = [...labels.keys()].filter((text) => !/^\d/.test(text)); // Less the ruler's.
  assert.deepEqual(texts.sort(), ["Ann", "Bo", "bomb", "flag", "smoke"]);

  const [ann, bo] = [picture.player("Ann"), picture.player("Bo")];
  const pixelsPerMetre = distance(ann, bo) / 20;
  const smoke = picture.discs.find(({ x }) => x === labels.get("smoke")?.x);
  assert.equal(((smoke?.radius ?? 0) / pixelsPerMetre).toFixed(2), "4.00");
  const bomb = labels.get("bomb");
  assert.ok(bomb && distance(bomb, bo) < bo.radius + 30);
  const colours = await visitor.page.evaluate(() =>
    ["flag", "bomb"].map((text) => canvasCalls?.find(({ args }) => args[0] === text)?.colour),
  );
  assert.deepEqual(colours, [RED, BLUE]);
});
