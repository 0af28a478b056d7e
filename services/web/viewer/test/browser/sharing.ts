import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { run, scratchDirectory } from "../../../testing/programs.js";
import { Service } from "../../../testing/service.js";
import { DUEL, DUEL_TRACE, importMatch, service, viewer } from "./fixture.js";
import { startLiveMatch } from "./recording.js";
import { Visitor } from "./visitor.js";

async function openDialog(visitor: Visitor) {
  await visitor.button("Share").press("Enter");
  const dialog = visitor.page.getByRole("dialog", { name: "Share a moment" });
  const field = (name: string) => dialog.getByRole("textbox", { name, exact: true });
  return { dialog, from: field("From"), to: field("To") };
}

test("a kill cam is shared by keyboard, plays with no token, and is withdrawn", async (t) => {
  const key = join(scratchDirectory(), "secret");
  writeFileSync(key, "a secret that only this test knows of");
  const token = async (scope: string) =>
    (await run("reel", "token", "--auth-key", key, "--scope", scope)).trim();
  const guarded = await Service.start({ viewer, key });
  t.after(() => guarded.stop());
  await guarded.import(DUEL_TRACE, "duel", "--token", await token("record"));

  const sharer = await Visitor.open(t);
  await sharer.watch(`${guarded.url}#match=duel&t=0&token=${await token("spectate")}`);
  await openDialog(sharer);
  await sharer.sees("Sharing takes an admin's token", "[role=alert]");
  assert.ok(await sharer.button("Make link").isHidden());
  await sharer.press("Escape");

  await sharer.page.goto(`${guarded.url}#match=duel&t=1&xray=1&token=${await token("admin")}`);
  await sharer.seesTime("0:01.00");
  await sharer.page.locator(".plays a").first().click();
  const { dialog, from, to } = await openDialog(sharer);
  assert.deepEqual([await from.inputValue(), await to.inputValue()], ["0:04", "0:14"]);
  await dialog.getByLabel("Lasts for").selectOption("1 hour");
  await to.fill("12.5");
  await sharer.press("Enter");
  await sharer.sees("The link is ready.");
  const url = await sharer.page.locator("input:focus").inputValue();
  assert.match(url, /#link=link-[\w-]+&xray=1$/);
  assert.ok(sharer.requests.some(({ search }) => search === "?ttl=1h"));

  const guest = await Visitor.open(t);
  await guest.watch(`${url}&t=8`);
  await guest.sees("Ann rail Bo", ".feed");
  await guest.sees("Ann", ".scoreboard [aria-pressed=true]");
  const slider = guest.page.getByRole("slider", { name: "Time" });
  const ends = [await slider.getAttribute("min"), await slider.getAttribute("max")];
  assert.deepEqual(ends, ["80", "250"]);
  assert.equal(await guest.button("Share").count(), 0);

  await sharer.press("Escape");
  await openDialog(sharer);
  await sharer.sees("0:04 to 0:12.5", "dialog li");
  await sharer.button("Withdraw").press("Enter");
  await sharer.sees("The link is withdrawn");
  const latecomer = await Visitor.open(t);
  await latecomer.page.goto(url);
  await latecomer.sees("This link no longer works");
});

test("on a phone the seconds around the playhead are shared, and bad times are explained", async (t) => {
  const viewport = { width: 360, height: 640 };
  const visitor = await Visitor.open(t, { viewport, isMobile: true, hasTouch: true });
  await visitor.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await visitor.watch(`${await importMatch(DUEL_TRACE, "to share")}&t=37.05`);
  const hasLoadedEncoder = () => visitor.requests.some(({ href }) => href.includes("share_dialog"));
  assert.ok(!hasLoadedEncoder());
  const { dialog, from, to } = await openDialog(visitor);
  assert.deepEqual([await from.inputValue(), await to.inputValue()], ["0:32.05", "0:40"]);
  assert.ok(hasLoadedEncoder());

  const problemOfTime = [
    ["soon", "“soon” is not a time."],
    ["0:41", "The clip ends before it starts."],
  ];
  for (const [time, problem] of problemOfTime) {
    await from.fill(time);
    await visitor.button("Make link").tap();
    await visitor.sees(problem, "[role=alert]");
  }
  await from.fill("0:39");
  await visitor.button("Make link").tap();
  await visitor.button("Copy").tap();
  await visitor.sees("The link is copied.");
  assert.match(await visitor.page.evaluate(() => navigator.clipboard.readText()), /#link=[^&]+$/);
  assert.ok(await dialog.evaluate((box) => box.scrollWidth === box.clientWidth));
});

test("a live match says that it cannot be shared, and a file does not offer it", async (t) => {
  await startLiveMatch(t, service, DUEL_TRACE, "too soon");
  const visitor = await Visitor.open(t);
  await visitor.watch(`${service.url}#match=too+soon`);
  await openDialog(visitor);
  await visitor.sees("A live match cannot be shared", "[role=alert]");

  await visitor.watch(DUEL);
  const download = await fetch(`${service.url}v1/matches/duel/replay.reel`);
  await visitor.drop("duel.reel", new Uint8Array(await download.arrayBuffer()));
  await visitor.sees("duel.reel", "h1");
  assert.equal(await visitor.button("Share").count(), 0);
});
