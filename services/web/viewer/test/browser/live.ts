import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { start, stop } from "../../../testing/service.js";
import { RED, service } from "./fixture.js";
import { TICK_RATE, writeTrace } from "./traces.js";
import { Visitor } from "./visitor.js";

const SECONDS = 120;
const TRACE = writeTrace({ seconds: SECONDS, segmentTicks: TICK_RATE / 2 });

/** Records at the pace of a real match, and resolves once there is something to see. */
async function goLive(t: TestContext, match: string) {
  const recorder = start(
    "reel",
    "import",
    TRACE,
    "--server",
    service.grpc,
    "--match",
    match,
    "--speed",
    "1",
  );
  t.after(() => stop(recorder));
  await (await firstAnswer(`${service.url}v1/matches/${match}/stream`)).body?.cancel();
  return recorder;
}

async function firstAnswer(url: string): Promise<Response> {
  for (const signal = AbortSignal.timeout(20_000); ;) {
    const response = await fetch(url, { signal });
    if (response.ok) return response;
    await response.text();
  }
}

/** The tick of the frame that is on show. The slider only says where the edge is. */
async function showsTickPast(visitor: Visitor, least: number): Promise<void> {
  await visitor.page.waitForFunction(
    (tick) => Number(document.querySelector(".inspector .tick")?.textContent.slice(5)) > tick,
    least,
  );
}

test("a live match is followed, rewound, rejoined and seen to its end", async (t) => {
  const visitor = await Visitor.arrive(t);
  const { page } = visitor;
  const recorder = await goLive(t, "final");
  await page.goto(`${service.url}#search=final`);
  await page.getByRole("link", { name: /^final live/i }).click();
  await visitor.button("Live").waitFor();
  await visitor.seesPicture();
  await visitor.finds(RED);
  await visitor.press("i");
  await showsTickPast(visitor, (await visitor.tick()) + TICK_RATE);
  await visitor.hasAddress("#match=final");

  const edge = await visitor.tick();
  await visitor.press("Space", "Home");
  await visitor.seesTime("0:00.00");
  await visitor.sees("tick 0", ".inspector");
  await visitor.button("Back to live").click();
  await visitor.button("Live").waitFor();
  await showsTickPast(visitor, edge);

  await stop(recorder);
  await service.import(TRACE, "final");
  await page.locator("button.live").waitFor({ state: "hidden" });
  await visitor.sees("Kills 3", "[role=tab]");
  await visitor.press("End");
  await visitor.seesTime("2:00.00");
  await visitor.sees(`tick ${SECONDS * TICK_RATE}`, ".inspector");
});

test("a live stream that breaks is opened again, and the past comes by windows", async (t) => {
  const visitor = await Visitor.arrive(t);
  const { page, requests } = visitor;
  await goLive(t, "semi");
  await page.route("**/stream?*", (route) => route.fulfill({ body: Buffer.of(0, 0, 1, 0, 7) }), {
    times: 1,
  });
  await visitor.watch(`${service.url}#match=semi`);
  await visitor.press("i");
  await showsTickPast(visitor, (await visitor.tick()) + TICK_RATE);
  assert.ok(requests.filter(({ pathname }) => pathname.endsWith("/stream")).length >= 2);

  const latecomer = await Visitor.arrive(t);
  await latecomer.watch(`${service.url}#match=semi&t=0`);
  await latecomer.button("Back to live").waitFor();
  assert.deepEqual(
    latecomer.requests.filter(({ pathname }) => pathname.endsWith("/stream")),
    [],
  );
});
