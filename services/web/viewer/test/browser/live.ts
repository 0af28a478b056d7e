import assert from "node:assert/strict";
import { test } from "node:test";

import { Service, stop } from "../../../testing/service.js";
import { RED, service, viewer } from "./fixture.js";
import { startLiveMatch } from "./recording.js";
import { TICK_RATE, writeTrace } from "./traces.js";
import { Visitor } from "./visitor.js";

const SECONDS = 120;
const TRACE = writeTrace({ seconds: SECONDS, segmentTicks: TICK_RATE / 2 });

/**
 * Waits until the frame on the screen is later than `least`. The slider only shows the live
 * edge.
 */
async function showsTickPast(visitor: Visitor, least: number): Promise<void> {
  await visitor.page.waitForFunction(
    (tick) => Number(document.querySelector(".inspector .tick")?.textContent.slice(5)) > tick,
    least,
  );
}

test("a live match is followed, rewound, rejoined and seen to its end", async (t) => {
  const visitor = await Visitor.open(t);
  const { page } = visitor;
  const recorder = await startLiveMatch(t, service, TRACE, "final");
  await page.goto(`${service.url}#search=final`);
  await page.getByRole("link", { name: /^final live/i }).click();
  await visitor.button("Live").waitFor();
  await visitor.seesPicture();
  await visitor.findColour(RED);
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
  await visitor.sees("The match has ended.", ".status");
});

test("a live stream that breaks is opened again, and the past comes by windows", async (t) => {
  const visitor = await Visitor.open(t);
  const { page, requests } = visitor;
  await startLiveMatch(t, service, TRACE, "semi");
  await page.route("**/stream?*", (route) => route.fulfill({ body: Buffer.of(0, 0, 1, 0, 7) }), {
    times: 1,
  });
  await visitor.watch(`${service.url}#match=semi`);
  await visitor.press("i");
  await showsTickPast(visitor, (await visitor.tick()) + TICK_RATE);
  assert.ok(requests.filter(({ pathname }) => pathname.endsWith("/stream")).length >= 2);

  const latecomer = await Visitor.open(t);
  await latecomer.watch(`${service.url}#match=semi&t=0`);
  await latecomer.button("Back to live").waitFor();
  assert.deepEqual(
    latecomer.requests.filter(({ pathname }) => pathname.endsWith("/stream")),
    [],
  );
});

test("a link that is copied at the live edge has its moment in it", async (t) => {
  const visitor = await Visitor.open(t);
  await startLiveMatch(t, service, TRACE, "copied");
  await visitor.watch(`${service.url}#match=copied`);
  await visitor.press("i");
  await showsTickPast(visitor, TICK_RATE);
  const seconds = Number(/&t=([\d.]+)$/.exec(await visitor.copyLink())?.[1]);
  assert.ok(seconds >= 1 && seconds <= (await visitor.tick()) / TICK_RATE, `t=${seconds}`);
  await visitor.hasAddress("#match=copied");
});

test("a moment that is still to come says so, and opens when it can", async (t) => {
  const visitor = await Visitor.open(t);
  const recorder = await startLiveMatch(t, service, TRACE, "early");
  await visitor.page.goto(`${service.url}#match=early&t=1:50`);
  await visitor.sees("1:50 has not been played yet, or a delay still hides it.", ".status");
  await visitor.page.reload();
  await visitor.sees("1:50 has not been played yet", ".status");
  await stop(recorder);
  await service.import(TRACE, "early");
  await visitor.seesTime("1:50.00");
});

test("it says that it is waiting while the recorder or the service stalls", async (t) => {
  const ownService = await Service.start({
    viewer,
    settings: ["service.abandon_after_seconds = 600"],
  });
  t.after(() => ownService.stop());
  const recorder = await startLiveMatch(t, ownService, TRACE, "stalling");
  const visitor = await Visitor.open(t);
  await visitor.watch(`${ownService.url}#match=stalling`);
  const stalls = [
    (signal: "SIGSTOP" | "SIGCONT") => void recorder.kill(signal),
    (signal: "SIGSTOP" | "SIGCONT") => ownService.signal(signal),
  ];
  for (const send of stalls) {
    send("SIGSTOP");
    await visitor.sees("Waiting for more of the match…", ".status");
    await visitor.button("Waiting").waitFor();
    send("SIGCONT");
    await visitor.button("Live").waitFor();
  }
});

test("a match that is abandoned and then resumes goes on", async (t) => {
  const ownService = await Service.start({
    viewer,
    settings: ["service.abandon_after_seconds = 5"],
  });
  t.after(() => ownService.stop());
  // With long windows, so that the one that was cut short is the one that goes on.
  const recorder = await startLiveMatch(t, ownService, writeTrace({ seconds: SECONDS }), "resumed");
  const visitor = await Visitor.open(t);
  await visitor.watch(`${ownService.url}#match=resumed`);
  await visitor.press("i");
  recorder.kill("SIGSTOP");
  await visitor.sees("The recording was abandoned here.", ".status");
  await visitor.seesPicture();
  const end = await visitor.tick();
  recorder.kill("SIGCONT");
  await visitor.button("Live").waitFor();
  await showsTickPast(visitor, end + TICK_RATE);
  await visitor.page.goto(`${ownService.url}#match=resumed&t=${(end + 5) / TICK_RATE}`);
  await visitor.sees(new RegExp(`^tick ${end + 5}$`), ".inspector .tick");
});
