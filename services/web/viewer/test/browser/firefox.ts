import assert from "node:assert/strict";
import { test } from "node:test";

import { launchFirefox } from "../../../testing/browser.js";
import { hueOf, underCrosshair } from "./pixels.js";
import { RANGE_KILLS, rangeMatch } from "./range.js";

test("in Firefox the overview has the level, and a kill is reviewed in first person", async (t) => {
  const url = await rangeMatch();
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
  page.setDefaultTimeout(60_000);
  const faults: Error[] = [];
  page.on("pageerror", (error) => {
    // For each screenshot Playwright adds an inline style, which the content policy refuses.
    if (!String(error).includes("style-src-elem")) faults.push(error);
  });

  await page.goto(`${url}&kill=${RANGE_KILLS.wall}-wall&follow=ann`);
  await page.locator(".overview[aria-busy=false]").waitFor();
  await page.locator(".review .value", { hasText: "out of sight" }).waitFor();
  await page.keyboard.press("v");
  await page.locator(".view3d[aria-busy=false]").waitFor();
  assert.equal(hueOf(await underCrosshair(page)), "grey");
  await page.keyboard.press("x");
  await page.locator(".tags bdi", { hasText: "Wall" }).waitFor();
  assert.equal(hueOf(await underCrosshair(page)), "blue");
  assert.deepEqual(faults, []);
});
