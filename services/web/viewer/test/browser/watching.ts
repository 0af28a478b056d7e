import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

// Not by the package's name, which under Node 18 would need it to have been built.
import { ReelFile } from "../../../decoder/src/index.js";
import { CHECKOUT } from "../../../testing/programs.js";
import { DUEL, HEAT_MAP_LEGEND, RED, service } from "./fixture.js";
import { HTML_INJECTION, writeTrace } from "./traces.js";
import { Visitor } from "./visitor.js";

test("a match opens playing, and draws its players and its level", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(DUEL);
  await visitor.reachesTick(5);
  await visitor.findColour(RED);
  await visitor.sees(HEAT_MAP_LEGEND, ".legend p");
  assert.equal(await visitor.page.title(), "duel · Reel");
});

test("scrubbing moves the picture, the scoreboard and the feed", async (t) => {
  const visitor = await Visitor.open(t);
  const { mouse } = visitor.page;
  await visitor.watch(`${DUEL}&t=2`);
  await visitor.page.locator(".overview[aria-busy=false]").waitFor();
  assert.deepEqual(await visitor.scores(), ["Bo 0 0", "Cy 0 0", "Ann 0 0"]);

  await mouse.move(...(await visitor.pointOf("[type=range]", { x: 0.1, y: 0.5 })));
  await mouse.down();
  await mouse.move(...(await visitor.pointOf("[type=range]", { x: 0.85, y: 0.5 })), { steps: 4 });
  await mouse.up();
  await visitor.sees("Bo rail Ann", ".feed");
  await visitor.seesTime("0:34.\\d\\d");
  assert.deepEqual(await visitor.scores(), ["Bo 1 1", "Cy 0 1", "Ann 2 1"]);
  await visitor.press("End");
  await visitor.seesTime("0:40.00");
  assert.ok((await visitor.findColour(RED)).x > 0.6, "Ann has run to the right");
});

test("the keys are those of a video player", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${DUEL}&t=0`);
  const steps = [
    ["l", "0:10.00"],
    [",", "0:09.95"],
    [".", "0:10.00"],
    ["ArrowRight", "0:15.00"],
    ["j", "0:05.00"],
    ["7", "0:28.00"],
    ["Home", "0:00.00"],
  ];
  for (const [key, time] of steps) {
    await visitor.press(key);
    await visitor.seesTime(time);
  }
  await visitor.press("9", ">", ">", ">", "Space");
  await visitor.seesTime("0:40.00");
  assert.equal(await visitor.page.getByLabel("Speed").inputValue(), "4");
  await visitor.press("?");
  await visitor.sees("Play or pause", "dialog[open]");
});

test("Space plays after a speed has been picked with the mouse", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${DUEL}&t=0`);
  await visitor.page.getByLabel("Speed").focus();
  await visitor.page.getByLabel("Speed").selectOption("2");
  await visitor.press("Space");
  await visitor.reachesTick(5);
});

test("an address leads to its moment, or says why it cannot", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${DUEL}&t=0:30.5`);
  await visitor.seesTime("0:30.50");
  const reasons = [
    ["t=1:30", "There is no 1:30, because the match ends at 0:40."],
    ["t=soon", "“soon” is not a time."],
    ["t=9&to=3", "The clip ends before it starts."],
    ["t=3&follow=nobody", "No player in this match has the id “nobody”."],
  ];
  for (const [moment, reason] of reasons) {
    await visitor.page.goto(`${DUEL}&${moment}`);
    await visitor.sees(reason, ".status");
  }
  assert.ok(await visitor.page.locator(".caption").isHidden());
});

test("a step into a window that has yet to load lands on a frame", async (t) => {
  const visitor = await Visitor.open(t);
  const gate = new EventEmitter();
  const released = once(gate, "open");
  await visitor.page.route(/windows\/0(-|$)/, (route) => released.then(() => route.continue()));
  await visitor.watch(`${DUEL}&t=10`);
  await visitor.press(",");
  gate.emit("open");
  await visitor.seesTime("0:09.95");
});

test("a click on a kill plays its kill cam, and leaving it goes back", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${DUEL}&t=35`);
  await visitor.page.getByRole("link", { name: "0:12 Ann rail Bo" }).click();
  await visitor.sees("Kill cam Ann rail Bo", ".caption");
  await visitor.hasAddress("#match=duel&t=4&to=14&follow=ann&victim=bo");
  await visitor.page.getByLabel("Speed").selectOption("8");
  await visitor.seesTime("0:14.00");
  await visitor.sees("Ann rail Bo", ".feed");

  await visitor.press("n");
  await visitor.sees("Kill cam Ann rail Cy", ".caption");
  await visitor.button("Leave the clip").click();
  await visitor.seesTime("0:35.00");
  await visitor.hasAddress("#match=duel&t=35");
});

test("kills and highlights on the timeline can be clicked", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${DUEL}&t=0`);
  await visitor.sees("Highlights 2", "[role=tab]");
  await visitor.page.mouse.click(...(await visitor.pointOf(".marks", { x: 31 / 40, y: 0.7 })));
  await visitor.sees("Kill cam Bo rail Ann", ".caption");
  await visitor.page.mouse.click(...(await visitor.pointOf(".marks", { x: 13 / 40, y: 0.2 })));
  await visitor.sees("Play of the match Ann", ".caption");
});

test("a click on an entity shows its fields at that tick", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${DUEL}&t=21.05&follow=ann`);
  await visitor.page.mouse.click(...(await visitor.pointOf(".overview", { x: 0.5, y: 0.5 })));
  await visitor.sees(/tick 421.*name"Ann".*x105\.25y/, ".inspector");
  await visitor.press(".");
  await visitor.sees(/tick 422.*x105\.5y/, ".inspector");
  await visitor.page.getByLabel("Entity").selectOption({ label: "round · 9" });
  await visitor.sees("number7", ".inspector");
});

test("dragging pans and lets go of the followed player, and the wheel zooms", async (t) => {
  const visitor = await Visitor.open(t);
  const { mouse } = visitor.page;
  const annIsAt = async (x: number) => {
    await visitor.page.evaluate(() => new Promise(requestAnimationFrame));
    const found = await visitor.findColour(RED);
    assert.ok(Math.abs(found.x - x) < 0.03, `Ann is at ${found.x}, and not ${x}`);
  };
  await visitor.watch(`${DUEL}&t=0&follow=ann`);
  await annIsAt(0.5);
  await mouse.move(...(await visitor.pointOf(".overview", { x: 0.3, y: 0.8 })));
  await mouse.down();
  await mouse.move(...(await visitor.pointOf(".overview", { x: 0.5, y: 0.8 })), { steps: 2 });
  await mouse.up();
  await visitor.hasAddress("#match=duel&t=0");
  await annIsAt(0.7);
  await mouse.wheel(0, 500 * Math.log(2));
  await visitor.press("l", "j");
  await annIsAt(0.6);
});

test("a copied link opens the same moment for someone else", async (t) => {
  const sender = await Visitor.open(t);
  await sender.watch(`${DUEL}&t=20`);
  await sender.page.locator(".scoreboard button", { hasText: "Bo" }).click();
  await sender.press(".");
  const link = await sender.copyLink();
  assert.equal(link, `${DUEL}&t=20.05&follow=bo`);

  const receiver = await Visitor.open(t);
  await receiver.watch(link);
  await receiver.seesTime("0:20.05");
  await receiver.sees("Following Bo", ".caption");
  await receiver.page.goto(`${DUEL}&t=3`);
  await receiver.seesTime("0:03.00");
});

test("a match can be downloaded", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${DUEL}&t=0`);
  const [download] = await Promise.all([
    visitor.page.waitForEvent("download"),
    visitor.button("Download").click(),
  ]);
  assert.equal(download.suggestedFilename(), "duel.reel");
  assert.deepEqual(new ReelFile(readFileSync(await download.path())).ticks, { from: 0, to: 800 });
});

test("a download has private tracks only if they are chosen", async (t) => {
  await service.import(join(CHECKOUT, "tests/golden/v1-tracks.reel"), "tracks");
  const visitor = await Visitor.open(t);
  await visitor.page.goto(`${service.url}#match=tracks`);
  const downloadedAudiences = async () => {
    const [download] = await Promise.all([
      visitor.page.waitForEvent("download"),
      visitor.button("Download").click(),
    ]);
    return new ReelFile(readFileSync(await download.path())).tracks.map((one) => one.audience);
  };
  assert.deepEqual(await downloadedAudiences(), ["all", "all"]);
  for (const label of ["As team:red", "Private tracks too"]) {
    await visitor.page.getByLabel("Tracks to download").selectOption({ label });
    assert.ok((await downloadedAudiences()).includes("team:red"), label);
  }
});

test("a player named <img onerror=…> is harmless, and so is any other name", async (t) => {
  const options = {
    name: HTML_INJECTION,
    game: HTML_INJECTION,
    map: HTML_INJECTION,
    weapon: HTML_INJECTION,
  };
  await service.import(writeTrace(options), HTML_INJECTION);
  // With no content policy, so that it is the viewer that is tested.
  const visitor = await Visitor.open(t, { bypassCSP: true });
  const { page } = visitor;
  const isHarmless = async () => {
    assert.equal(await page.locator("img:not(.home img)").count(), 0);
    assert.notEqual(await page.title(), "owned");
  };
  await page.goto(service.url);
  await page.getByRole("link", { name: HTML_INJECTION }).waitFor();
  await isHarmless();
  await page.getByRole("link", { name: HTML_INJECTION }).click();
  await visitor.seesPicture();

  await page.goto(`${page.url().replace(/&.*/, "")}&t=16&follow=cy`);
  await visitor.seesTime("0:16.00");
  await visitor.press("i");
  await page.mouse.move(...(await visitor.pointOf(".marks", { x: 15 / 40, y: 0.7 })));
  for (const part of [".bar", ".scoreboard", ".plays", ".feed", ".caption", ".inspector", ".tip"]) {
    await visitor.sees(HTML_INJECTION, part);
  }
  await isHarmless();
});

test("a game with no positions says so, and still shows its fields", async (t) => {
  await service.import(writeTrace({ positions: false, seconds: 2, game: "cards" }), "..");
  const visitor = await Visitor.open(t);
  await visitor.watch(`${service.url}#match=..&t=1`);
  await visitor.sees("no field has the role position.x");
  await visitor.button("Show fields").click();
  await visitor.sees(/tick 20.*name"Ann"/, ".inspector");
});

test("a window that fails to load is said to, and is asked for again", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.page.route("**/windows/*", (route) => route.abort());
  await visitor.page.goto(`${DUEL}&t=25`);
  await visitor.sees("The service cannot be reached.", ".status");
  await visitor.page.unrouteAll();
  await visitor.seesTime("0:25.00");
  await visitor.page.locator(".status").waitFor({ state: "hidden" });
});
