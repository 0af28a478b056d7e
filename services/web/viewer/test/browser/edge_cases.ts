// Plays the small edge-case matches in tests/inputs, each from the service and as a dropped
// file.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { input, run, scratchDirectory } from "../../../testing/programs.js";
import { BLUE, RED, importMatch, service } from "./fixture.js";
import { kill, player, writeTicks } from "./traces.js";
import { Visitor } from "./visitor.js";

/** Seeks to a whole number of seconds, below ten minutes, and waits until that is on the screen. */
type Seek = (seconds: number) => Promise<void>;

let matchCount = 0;

function testRemoteAndFile(
  name: string,
  trace: string,
  check: (visitor: Visitor, seek: Seek) => Promise<void>,
) {
  test(name, async (t) => {
    const file = join(scratchDirectory(), "untidy.reel");
    await run("reel", "export", trace, "-o", file);
    const visitor = await Visitor.open(t);
    const { page } = visitor;
    const seek = async (seconds: number) => {
      // With a unit, which the viewer never writes, so that the address is sure to change.
      await page.goto(`${page.url().replace(/&t=.*/, "")}&t=${seconds}s`);
      await visitor.seesTime(
        `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}.00`,
      );
    };
    matchCount++;
    await visitor.watch(await importMatch(trace, `untidy-${matchCount}`));
    await check(visitor, seek);

    await page.goto(service.url);
    await page.locator(".list").waitFor();
    await visitor.drop("untidy.reel", readFileSync(file));
    await visitor.seesPicture();
    await check(visitor, seek);
  });
}

testRemoteAndFile(
  "a spectator leaves a free-for-all as it was",
  input("spectator"),
  async (visitor, seek) => {
    await seek(2);
    assert.deepEqual(await visitor.teams(), ["players"]);
    assert.deepEqual(await visitor.scores(), ["ann 1 0", "cy 0 0", "bo 0 1"]);
  },
);

testRemoteAndFile(
  "a round's last kill is shown in that round",
  input("last-kill"),
  async (visitor) => {
    const linkOf = (name: string) => visitor.page.getByRole("link", { name }).getAttribute("href");
    assert.match((await linkOf("0:05 ann killed bo")) ?? "", /&t=0&to=5&/);
    assert.match((await linkOf("0:04 ann killed cy")) ?? "", /&t=0&to=4&/);
  },
);

testRemoteAndFile("a slot has the name of its time", input("slot"), async (visitor, seek) => {
  await seek(1);
  await visitor.sees("Ann killed Bo", ".feed");
  assert.deepEqual(await visitor.scores(), ["Ann 1 0", "Bo 0 1"]);
  await seek(21);
  await visitor.sees("BOT Cy", ".scoreboard");
  assert.doesNotMatch((await visitor.page.locator(".plays").textContent()) ?? "", /BOT Cy/);
});

testRemoteAndFile(
  "names in any script are drawn as they are",
  input("names"),
  async (visitor, seek) => {
    await seek(0);
    const picture = await visitor.picture();
    for (const name of ["さくら", "민수", "محمد"]) assert.ok(picture.player(name));
    await visitor.sees("さくら killed 민수", ".plays");
  },
);

testRemoteAndFile(
  "the heading names the map of the moment",
  input("two-maps"),
  async (visitor, seek) => {
    await seek(1);
    await visitor.sees(/^tower/, ".bar p");
    await seek(0);
    await visitor.sees(/^docks/, ".bar p");
  },
);

testRemoteAndFile(
  "a player who is two entities has a name and a team",
  input("pawn"),
  async (visitor, seek) => {
    await seek(0);
    const picture = await visitor.picture();
    assert.deepEqual([picture.player("Ann").colour, picture.player("Bo").colour], [RED, BLUE]);
    await visitor.sees("Ann killed Bo", ".plays");
  },
);

testRemoteAndFile(
  "a moment among skipped ticks has the state in force",
  input("quiet"),
  async (visitor, seek) => {
    await seek(2);
    const picture = await visitor.picture();
    assert.ok(picture.player("ann").x < picture.player("bo").x);
  },
);

testRemoteAndFile(
  "a long integer in a kill's data is shown exactly",
  input("sheet"),
  async (visitor) => {
    await visitor.sees("Zoë killed Иван", ".plays");
    const title = await visitor.page.locator(".plays .how").getAttribute("title");
    assert.equal(title, "assister: 76561190000000005");
  },
);

const SHARED_ID = writeTicks([
  { tick: 0, set: { 1: player("Bot", "red", 0), 2: player("BOT", "blue", 5) } },
  { tick: 20 },
]);

testRemoteAndFile("two players under one id are pointed out", SHARED_ID, async (visitor) => {
  await visitor.sees("Bot and BOT have the same id", ".status");
});

// As in Red Rover: the dead change sides as they die, and Cy is out of sight when he does.
const CHANGING_SIDES = writeTicks([
  {
    tick: 0,
    set: { 1: player("Ann", "red", 0), 2: player("Bo", "blue", 5), 3: player("Cy", "blue", 9) },
  },
  { tick: 20, events: [kill("bo", "ann")], set: { 1: { card: { team: "blue" } } } },
  { tick: 40, set: { 2: { card: { team: "red" } } }, remove: [3] },
  { tick: 60, events: [kill("bo", "ann")] },
  { tick: 100, set: { 3: player("Cy", "red", 9) } },
]);

testRemoteAndFile(
  "a kill counts for the team of its time",
  CHANGING_SIDES,
  async (visitor, seek) => {
    for (const detour of [0, 5]) {
      await seek(detour);
      await seek(3);
      assert.deepEqual(await visitor.teams(), ["blue 1", "red 1"]);
      assert.deepEqual(await visitor.scores(), ["Cy 0 0", "Ann 0 2", "Bo 2 0"]);
    }
    const names = await visitor.page.locator(".plays a").first().locator(".name").all();
    const styles = await Promise.all(names.map((name) => name.getAttribute("style")));
    assert.deepEqual(styles, [`--tint: ${BLUE};`, `--tint: ${RED};`]);
  },
);
