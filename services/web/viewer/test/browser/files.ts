import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { run, scratchDirectory } from "../../../testing/programs.js";
import { firstLineOf, start, stop } from "../../../testing/service.js";
import { DUEL_TRACE, HEAT_MAP_LEGEND, RED, service } from "./fixture.js";
import { writeTrace } from "./traces.js";
import { Visitor } from "./visitor.js";

const FILE = join(scratchDirectory(), "duel.reel");
await run("reel", "export", DUEL_TRACE, "-o", FILE);

test("a dropped file plays, and the service hears nothing of it", async (t) => {
  const visitor = await Visitor.open(t);
  // The other tests' matches may have pushed this one off the list's first page.
  await visitor.page.goto(`${service.url}#search=duel`);
  await visitor.sees("duel", ".results");
  const before = visitor.requests.length;
  await visitor.drop("mine.reel", readFileSync(FILE));
  await visitor.seesPicture();
  await visitor.sees(HEAT_MAP_LEGEND, ".legend p");
  await visitor.page.getByRole("link", { name: "0:31 Bo rail Ann" }).click();
  await visitor.sees("Kill cam Bo rail Ann", ".caption");
  assert.deepEqual(
    visitor.requests.slice(before).filter(({ pathname }) => pathname.includes("/v1/")),
    [],
  );

  await visitor.page.reload();
  await visitor.sees("Open the file again");
  await visitor.page.locator("[type=file]").setInputFiles(FILE);
  await visitor.findColour(RED);
});

test("going back finds the first of two files that have one name", async (t) => {
  const other = join(scratchDirectory(), "other.reel");
  await run("reel", "export", writeTrace({ seconds: 5, map: "harbour" }), "-o", other);
  const visitor = await Visitor.open(t);
  await visitor.page.goto(service.url);
  await visitor.drop("match.reel", readFileSync(FILE));
  await visitor.seesPicture();
  await visitor.press("Space", "5");
  await visitor.page.waitForURL(/t=20$/);
  await visitor.drop("match.reel", readFileSync(other));
  await visitor.sees("harbour", ".bar");
  await visitor.page.goBack();
  await visitor.sees("meadow", ".bar");
  await visitor.seesTime("0:20.00");
});

test("a kill cam's file from the middle of a match knows who is who", async (t) => {
  const response = await fetch(`${service.url}v1/matches/duel/killcam.reel?victim=ann`);
  const visitor = await Visitor.open(t);
  await visitor.page.goto(service.url);
  await visitor.drop("death.reel", new Uint8Array(await response.arrayBuffer()));
  await visitor.sees(/Bo rail Ann/, ".plays");
  await visitor.findColour(RED);
});

test("each kind of bad file has its own message, and what is sound plays", async (t) => {
  const visitor = await Visitor.open(t);
  const bytes = readFileSync(FILE);
  await visitor.page.goto(service.url);
  await visitor.drop("notes.txt", Buffer.from("not a replay at all"));
  await visitor.sees("That is not a replay");
  await visitor.drop("stub.reel", bytes.subarray(0, 40));
  await visitor.sees("That replay is cut off");

  await visitor.drop("half.reel", bytes.subarray(0, bytes.length / 2));
  await visitor.sees(/It is cut off after tick \d+\./, ".status");
  await visitor.findColour(RED);

  const firstRun = 16 + 17 + bytes.readUInt32LE(16 + 5);
  bytes[firstRun + 30] ^= 1;
  await visitor.drop("holed.reel", bytes);
  await visitor.sees(/This part cannot be shown.*damaged/, ".status");
  await visitor.press("5");
  await visitor.findColour(RED);
});

test("reel serve shows a file in the built-in viewer", async (t) => {
  const server = start("reel", "serve", FILE, "--port", "0", "--json");
  t.after(() => stop(server));
  const { url } = JSON.parse(await firstLineOf(server)) as { url: string };
  const visitor = await Visitor.open(t);
  await visitor.watch(url);
  await visitor.findColour(RED);
  await visitor.sees("Highlights 2", "[role=tab]");
});
