// The small matches of tests/inputs, each from the service and as a dropped file.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { input, run, scratchDirectory } from "../../../testing/programs.js";
import { BLUE, RED, served, service } from "./fixture.js";
import { kill, player, writeTicks } from "./traces.js";
import { Visitor } from "./visitor.js";

/** Goes to a whole number of seconds, below ten minutes, and waits until that is on show. */
type Seek = (seconds: number) => Promise<void>;

let matchCount = 0;

function testBothWays(
  name: string,
  trace: string,
  check: (v: Visitor, seek: Seek) => Promise<void>,
) {
  test(name, async (t) => {
    const file = join(scratchDirectory(), "untidy.reel");
    await run("reel", "export", trace, "-o", file);
    const visitor = await Visitor.arrive(t);
    const { page } = visitor;
    const seek = async (seconds: number) => {
      // With a unit, which the viewer never writes, so that the address is sure to change.
      await page.goto(`${page.url().replace(/&t=.*/, "")}&t=${seconds}s`);
      await visitor.seesTime(
        `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}.00`,
      );
    };
    await visitor.watch(await served(trace, `untidy-${++matchCount}`));
    await check(visitor, seek);

    await page.goto(service.url);
    await page.locator(".list").waitFor();
    await visitor.drop("untidy.reel", readFileSync(file));
    await visitor.seesPicture();
    await check(visitor, seek);
  });
}

testBothWays("a spectator leaves a free-for-all as it was", input("spectator"), async (v, seek) => {
  await seek(2);
  assert.deepEqual(await v.teams(), ["players"]);
  assert.deepEqual(await v.scores(), ["ann 1 0", "cy 0 0", "bo 0 1"]);
});

testBothWays("a round's last kill is shown in that round", input("last-kill"), async (v) => {
  const linkOf = (name: string) => v.page.getByRole("link", { name }).getAttribute("href");
  assert.match((await linkOf("0:05 ann killed bo")) ?? "", /&t=0&to=5&/);
  assert.match((await linkOf("0:04 ann killed cy")) ?? "", /&t=0&to=4&/);
});

testBothWays("a slot has the name of its time", input("slot"), async (v, seek) => {
  await seek(1);
  await v.sees("Ann killed Bo", ".feed");
  assert.deepEqual(await v.scores(), ["Ann 1 0", "Bo 0 1"]);
  await seek(21);
  await v.sees("BOT Cy", ".scoreboard");
  assert.doesNotMatch((await v.page.locator(".plays").textContent()) ?? "", /BOT Cy/);
});

testBothWays("names in any script are drawn as they are", input("names"), async (v, seek) => {
  await seek(0);
  const picture = await v.picture();
  for (const name of ["さくら", "민수", "محمد"]) assert.ok(picture.player(name));
  await v.sees("さくら killed 민수", ".plays");
});

testBothWays("the heading names the map of the moment", input("two-maps"), async (v, seek) => {
  await seek(1);
  await v.sees(/^tower/, ".bar p");
  await seek(0);
  await v.sees(/^docks/, ".bar p");
});

testBothWays(
  "a player who is two entities has a name and a team",
  input("pawn"),
  async (v, seek) => {
    await seek(0);
    const picture = await v.picture();
    assert.deepEqual([picture.player("Ann").colour, picture.player("Bo").colour], [RED, BLUE]);
    await v.sees("Ann killed Bo", ".plays");
  },
);

testBothWays(
  "a moment among skipped ticks has the state in force",
  input("quiet"),
  async (v, seek) => {
    await seek(2);
    const picture = await v.picture();
    assert.ok(picture.player("ann").x < picture.player("bo").x);
  },
);

testBothWays("a long integer in a kill's data is shown exactly", input("sheet"), async (v) => {
  await v.sees("Zoë killed Иван", ".plays");
  const title = await v.page.locator(".plays .how").getAttribute("title");
  assert.equal(title, "assister: 76561190000000005");
});

const SHARED_ID = writeTicks([
  { tick: 0, set: { 1: player("Bot", "red", 0), 2: player("BOT", "blue", 5) } },
  { tick: 20 },
]);

testBothWays("two players under one id are pointed out", SHARED_ID, async (v) => {
  await v.sees("Bot and BOT have the same id", ".status");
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

testBothWays("a kill counts for the team of its time", CHANGING_SIDES, async (v, seek) => {
  for (const detour of [0, 5]) {
    await seek(detour);
    await seek(3);
    assert.deepEqual(await v.teams(), ["blue 1", "red 1"]);
    assert.deepEqual(await v.scores(), ["Cy 0 0", "Ann 0 2", "Bo 2 0"]);
  }
  const names = await v.page.locator(".plays a").first().locator(".name").all();
  const styles = await Promise.all(names.map((name) => name.getAttribute("style")));
  assert.deepEqual(styles, [`--tint: ${BLUE};`, `--tint: ${RED};`]);
});
