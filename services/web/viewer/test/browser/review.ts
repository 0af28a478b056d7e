// The reviewer's panel must measure rightly, and must say what it could not measure.

import assert from "node:assert/strict";
import { test } from "node:test";

import { importMatch, service } from "./fixture.js";
import { COMPONENTS, everyTick, PEEK_TICK, RANGE_KILLS, rangeMatch, standing } from "./range.js";
import { kill, number, type Tick, writeLines } from "./traces.js";
import { Visitor } from "./visitor.js";

/** Waits for the panel to measure a kill, such as "Kill 2 of 5", and returns its values by label. */
async function findingsFor(visitor: Visitor, title: string): Promise<Record<string, string>> {
  await visitor.sees(title, ".review [aria-busy=false]");
  const labels = await visitor.page.locator(".review dt").allInnerTexts();
  const values = await visitor.page.locator(".review .value").allInnerTexts();
  return Object.fromEntries(labels.map((label, i) => [label, values[i]]));
}

test("a kill through a wall is out of sight, and each other kind of cover is measured", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${await rangeMatch()}&t=0`);
  await visitor.press("m");
  assert.deepEqual(await findingsFor(visitor, "Kill 1 of 5"), {
    Distance: "10.0 m",
    "Aim error": "4.0°", // Her aim is level, and his middle is 0.69 m below her eye.
    "Fastest turn": "0°/s",
    "In sight": "out of sight",
  });
  await visitor.sees("No view_lag is recorded", ".review li");
  await visitor.sees("eyes 1.60 m above the feet", ".review li");
  await visitor.hasParameter("kill", /^120-wall$/);

  await visitor.press("n");
  const throughGlass = await findingsFor(visitor, "Kill 2 of 5");
  assert.equal(throughGlass["In sight"], "at least 5.00 s");
  assert.equal(throughGlass["On screen"], "0.50 s");
  assert.equal(throughGlass["Fastest turn"], "1800°/s");
  await visitor.sees("<img src=x", ".review h2");

  await visitor.press("n");
  const headOnly = await findingsFor(visitor, "Kill 3 of 5");
  assert.equal(headOnly["In sight"], "at least 5.00 s");

  await visitor.button("Next kill").click();
  const peek = await findingsFor(visitor, "Kill 4 of 5");
  assert.equal(peek["In sight"], "1.20 s");
  assert.equal(peek["On screen"], "0.50 s");
  await visitor.sees("off their box", ".review .detail");

  await visitor.press("n");
  assert.deepEqual(await findingsFor(visitor, "Kill 5 of 5"), {});
  await visitor.sees("gone is not in the recording", ".review li");
});

test("the plot follows the playhead, and seeks by pointer and by key", async (t) => {
  const visitor = await Visitor.open(t);
  const { page } = visitor;
  await visitor.watch(`${await rangeMatch()}&kill=${RANGE_KILLS.peek}-peek&t=${PEEK_TICK / 20}`);
  await visitor.sees("clear line, off screen", ".review figcaption");
  await visitor.press(",");
  await visitor.sees("out of sight", ".review figcaption");

  const plot = page.getByRole("slider", { name: "Seconds before the kill" });
  await plot.press("ArrowRight");
  await visitor.seesTick(PEEK_TICK, ".overview");
  assert.equal(await plot.getAttribute("aria-valuenow"), "-1.20");
  await page.mouse.move(...(await visitor.pointOf(".plot", { x: 0.05, y: 0.5 })));
  await page.mouse.down();
  await visitor.seesTick(RANGE_KILLS.peek - 100, ".overview");
  await page.mouse.move(...(await visitor.pointOf(".plot", { x: 1, y: 0.5 })));
  await visitor.seesTick(RANGE_KILLS.peek, ".overview");
});

test("a player's kills are stepped through across matches, with what each lacks", async (t) => {
  const flat = { name: "flat", fields: [number("yaw"), number("lag", "view_lag")] };
  const play = async (match: string, day: number, zed: object, ticks: Tick[]) => {
    const set = {
      1: { ...standing("Zed", "red", 0, 0, 0), ...zed },
      2: standing("Yan", "blue", 0, 0, -4),
    };
    const header = { axes: "godot", start_ms: day * 86_400_000, components: [...COMPONENTS, flat] };
    await importMatch(writeLines(header, everyTick(40, [{ tick: 0, set }, ...ticks])), match);
  };
  const killAt = (tick: number, killer: string, victim: string) => ({
    tick,
    events: [kill(killer, victim)],
  });
  await play("zed-1", 1, {}, [killAt(10, "zed", "zed"), killAt(20, "zed", "yan")]);
  await play("zed-2", 2, {}, [killAt(20, "yan", "zed")]);
  await play("zed-3", 3, { flat: { yaw: 0, lag: 2 } }, [
    { tick: 10, events: [{ type: "segment" }] },
    { tick: 29, set: { 2: { body: { x: 3 } } } }, // Zed has not seen this step when he kills.
    killAt(30, "zed", "yan"),
  ]);

  const visitor = await Visitor.open(t);
  await visitor.watch(`${service.url}#match=zed-1&kill=10-zed&fov=70`);
  await visitor.sees("No other player killed Zed", ".review li");
  await visitor.press("n");
  assert.deepEqual(await findingsFor(visitor, "Kill 1 of 1 · 0:01"), {
    Distance: "4.0 m",
    "Aim error": "not measured",
    "Fastest turn": "not measured",
    "In sight": "not measured",
  });
  await visitor.sees("There is no level", ".review .detail");

  await visitor.press("n");
  await visitor.sees("zed-3", "h1");
  assert.equal((await findingsFor(visitor, "100 ms behind the server"))["Aim error"], "0.0°");
  await visitor.sees("by yaw alone", ".review li");
  await visitor.sees("Only the last 1.00 s are measured. The round begins there.", ".review li");
  await visitor.hasAddress("#match=zed-3&t=1.5&follow=zed&kill=30-yan&fov=70");

  await visitor.press("n");
  await visitor.sees("Zed has no later kill.", ".status");
  await visitor.button("Previous kill").click();
  await visitor.hasAddress("#match=zed-1&t=1&follow=zed&kill=20-yan&fov=70");
});
