import assert from "node:assert/strict";
import { test } from "node:test";

import { DUEL, importMatch } from "./fixture.js";
import { kill, player, writeTicks } from "./traces.js";
import { Visitor } from "./visitor.js";

const TRIO = {
  1: player("Ann", "red", 0),
  2: player("Bo", "blue", 5),
  3: player("Cy", "blue", 9),
};

test("of two kills by one player on one tick, the one that is clicked plays", async (t) => {
  const trace = writeTicks([
    { tick: 0, set: TRIO },
    { tick: 20, events: [kill("ann", "bo"), kill("ann", "cy")] },
    { tick: 400, events: [kill("bo", "ann")] },
  ]);
  const visitor = await Visitor.open(t);
  await visitor.watch(`${await importMatch(trace, "double")}&t=0`);
  await visitor.page.getByRole("link", { name: "0:01 Ann killed Cy" }).click();
  await visitor.sees("Kill cam Ann killed Cy", ".caption");
  await visitor.hasAddress("#match=double&t=0&to=3&follow=ann&victim=cy");
  await visitor.page.reload();
  await visitor.sees("Kill cam Ann killed Cy", ".caption");
  const steps = [
    ["n", "Bo killed Ann"],
    ["p", "Ann killed Cy"],
    ["p", "Ann killed Bo"],
    ["n", "Ann killed Cy"],
  ];
  for (const [key, words] of steps) {
    await visitor.press(key);
    await visitor.sees(`Kill cam ${words}`, ".caption");
  }
});

test("a kill cam says who is not in the recording, and does not count the dead", async (t) => {
  const trace = writeTicks([
    { tick: 0, set: TRIO },
    { tick: 20, remove: [2], events: [kill("ann", "bo")] },
    { tick: 100, remove: [1] },
    { tick: 400, events: [kill("bo", "ann")] },
    { tick: 500 },
  ]);
  const visitor = await Visitor.open(t);
  const url = await importMatch(trace, "unseen");
  await visitor.watch(`${url}&t=0`);
  await visitor.page.getByRole("link", { name: "0:20 Bo killed Ann" }).click();
  await visitor.sees("Bo and Ann are not in the recording at this moment.", ".status");
  await visitor.press("p");
  await visitor.seesTime("0:03.00");
  assert.ok(await visitor.page.locator(".status").isHidden());
  await visitor.page.goto(`${url}&t=10&follow=ann`);
  await visitor.sees("Ann is not in the recording at this moment.", ".status");
});

test("playing a kill cam again follows the killer again, after a drag", async (t) => {
  const visitor = await Visitor.open(t);
  const { mouse } = visitor.page;
  await visitor.watch(`${DUEL}&t=35`);
  await visitor.page.getByRole("link", { name: "0:12 Ann rail Bo" }).click();
  await mouse.move(...(await visitor.pointOf(".overview", { x: 0.3, y: 0.7 })));
  await mouse.down();
  await mouse.move(...(await visitor.pointOf(".overview", { x: 0.5, y: 0.7 })), { steps: 2 });
  await mouse.up();
  await visitor.hasAddress("#match=duel&t=4&to=14&victim=bo");
  await visitor.button("Play it again").click();
  await visitor.hasAddress("#match=duel&t=4&to=14&follow=ann&victim=bo");
});

test("Esc goes back to where you were, after playing on past a kill cam", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.watch(`${DUEL}&t=35&follow=cy`);
  await visitor.page.getByLabel("Speed").selectOption("8");
  await visitor.page.getByRole("link", { name: "0:12 Ann rail Bo" }).click();
  await visitor.seesTime("0:14.00");
  await visitor.press("Space");
  await visitor.button("Back to 0:35").waitFor();
  await visitor.press("Escape");
  await visitor.seesTime("0:35.00");
  await visitor.sees("Following Cy", ".caption");
});
