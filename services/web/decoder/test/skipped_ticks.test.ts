import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { input, run, scratchDirectory } from "../../testing/programs.js";
import { ReelFile } from "../src/index.js";

test("a range that starts among skipped ticks opens with the state then in force", async () => {
  const path = join(scratchDirectory(), "quiet.reel");
  await run("reel", "export", input("quiet"), "-o", path);
  const file = new ReelFile(readFileSync(path));
  const framesOf = (from: number, to: number) =>
    Array.from(file.frames({ from, to }), ({ tick, entities, events }) =>
      [`tick ${tick}`, `${entities.size} entities`, `${events.length} events`].join(", "),
    );
  assert.deepEqual(framesOf(2, 8), ["tick 2, 2 entities, 0 events"]);
  assert.deepEqual(framesOf(2, 10), [
    "tick 2, 2 entities, 0 events",
    "tick 10, 1 entities, 1 events",
  ]);
  assert.deepEqual(framesOf(11, 12), ["tick 11, 1 entities, 0 events"]);
  assert.deepEqual(framesOf(21, 30), []);
});
