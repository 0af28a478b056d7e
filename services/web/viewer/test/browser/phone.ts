import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { DUEL, DUEL_TRACE, service } from "./fixture.js";
import { RANGE_KILLS, rangeMatch } from "./range.js";
import { startLiveMatch } from "./recording.js";
import { TICK_RATE } from "./traces.js";
import { Visitor } from "./visitor.js";

const UPRIGHT = { width: 360, height: 640 };
const SIDEWAYS = { width: 667, height: 375 };

function onPhone(t: TestContext, viewport = UPRIGHT): Promise<Visitor> {
  return Visitor.open(t, { viewport, isMobile: true, hasTouch: true });
}

async function assertTargetsAreLarge({ page }: Visitor): Promise<void> {
  const small = await page.locator("a, button, input, select").evaluateAll((targets) =>
    targets.flatMap((target) => {
      const { width, height } = target.getBoundingClientRect();
      const side = Math.min(width, height);
      return side > 0 && side < 44 ? [`${target.ariaLabel ?? target.textContent}: ${side}`] : [];
    }),
  );
  assert.deepEqual(small, []);
}

async function assertUncovered({ page }: Visitor, covered: string, by: string): Promise<void> {
  const a = await page.locator(covered).boundingBox();
  const b = await page.locator(by).last().boundingBox();
  assert.ok(a && b, `${covered} and ${by} are both on show`);
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  assert.ok(Math.min(across, down) < 1, `${by} covers ${covered}`);
}

test("on a phone all of it fits, and a tap shows fields", async (t) => {
  const visitor = await onPhone(t);
  await visitor.watch(`${DUEL}&t=5&follow=ann`);
  assert.equal(await visitor.page.evaluate(() => document.documentElement.scrollWidth), 360);
  await visitor.page.touchscreen.tap(...(await visitor.pointOf(".overview", { x: 0.5, y: 0.5 })));
  await visitor.sees('name"Ann"', ".inspector");
  await assertTargetsAreLarge(visitor);
  await visitor.button("Play").tap();
  await visitor.reachesTick(105);
});

test("on a phone nothing covers the picture, either way up", async (t) => {
  for (const viewport of [UPRIGHT, SIDEWAYS]) {
    const visitor = await onPhone(t, viewport);
    await visitor.watch(`${DUEL}&t=15`);
    await visitor.sees("Ann rail Cy", ".feed");
    await visitor.picture();
    for (const part of [".feed a", ".zoom", ".legend"]) {
      await assertUncovered(visitor, ".overview", part);
    }
    await assertTargetsAreLarge(visitor);

    await visitor.page.locator(".feed a").last().tap();
    await visitor.sees("Kill cam", ".caption");
    await assertUncovered(visitor, ".overview", ".caption");
    await assertTargetsAreLarge(visitor);
  }
});

test("on a phone the clock is whole beside Back to live, and the list's targets are large", async (t) => {
  await startLiveMatch(t, service, DUEL_TRACE, "pocket");
  const visitor = await onPhone(t);
  await visitor.watch(`${service.url}#match=pocket&t=0`);
  await visitor.button("Back to live").waitFor();
  for (const part of ["button.live", ".buttons select"]) {
    await assertUncovered(visitor, ".length", part);
  }
  await assertUncovered(visitor, ".now", "button.live");
  await assertTargetsAreLarge(visitor);

  await visitor.page.getByLabel("All matches").tap();
  await visitor.sees("pocket", ".results");
  await assertTargetsAreLarge(visitor);
});

test("on a phone a kill is reviewed, and the free camera is flown, by touch", async (t) => {
  const visitor = await onPhone(t);
  const { page } = visitor;
  await visitor.watch(`${await rangeMatch()}&t=0`);
  await visitor.button("Review a kill").tap();
  await visitor.sees("out of sight", ".review dl");
  await page.setViewportSize(SIDEWAYS);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), SIDEWAYS.width);
  await page.setViewportSize(UPRIGHT);
  await page.getByLabel("View", { exact: true }).selectOption("Free camera");
  await visitor.seesTick(RANGE_KILLS.wall, ".view3d");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), UPRIGHT.width);
  await assertTargetsAreLarge(visitor);
  await assertUncovered(visitor, ".view3d", ".review");
  await assertUncovered(visitor, ".view3d", ".views");

  const devTools = await page.context().newCDPSession(page);
  const [x, y] = await visitor.pointOf(".view3d", { x: 0.5, y: 0.5 });
  /** Each finger goes from one distance right of the middle to another. */
  const swipe = async (...fingers: [from: number, to: number][]) => {
    const pointsAt = (end: 0 | 1) => fingers.map((ends, id) => ({ id, x: x + ends[end], y }));
    await devTools.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: pointsAt(0),
    });
    await devTools.send("Input.dispatchTouchEvent", {
      type: "touchMove",
      touchPoints: pointsAt(1),
    });
    await devTools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await visitor.hasParameter("camera", /^0_.*_90_-15$/);
  await swipe([-20, -60], [20, 60]);
  await visitor.hasParameter("camera", /^0_[^_]+_-[\d.]+_90_-15$/); // It has flown past Ann.
  await swipe([0, 40]);
  await visitor.hasParameter("camera", /_1\d\d[\d.]*_-15$/); // It has turned left.

  await page.locator(".plot").tap({ position: { x: 20, y: 40 } });
  await visitor.seesTick(RANGE_KILLS.wall - 5 * TICK_RATE, ".view3d");
});
