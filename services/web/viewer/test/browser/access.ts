import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { run, scratchDirectory } from "../../../testing/programs.js";
import { Service } from "../../../testing/service.js";
import { DUEL_TRACE, viewer } from "./fixture.js";
import { Visitor } from "./visitor.js";

const key = join(scratchDirectory(), "secret");
writeFileSync(key, "a secret that only this test knows of");
const guarded = await Service.start({ viewer, key });
after(() => guarded.stop());
await guarded.import(DUEL_TRACE, "duel", "--token", await token("record"));

async function token(scope: string, ...args: string[]): Promise<string> {
  return (await run("reel", "token", "--auth-key", key, "--scope", scope, ...args)).trim();
}

test("a token in the address is used, kept for the tab, and taken out of the address", async (t) => {
  const visitor = await Visitor.arrive(t);
  const secret = await token("spectate");
  await visitor.watch(`${guarded.url}#match=duel&token=${secret}&t=3`);
  assert.equal(visitor.page.url(), `${guarded.url}#match=duel&t=3`);
  await visitor.page.reload();
  await visitor.seesTime("0:03.00");
  assert.deepEqual(
    visitor.requests.filter(({ search }) => search.includes(secret)),
    [],
  );
});

test("with no token, or the wrong one, it asks for one", async (t) => {
  const visitor = await Visitor.arrive(t);
  const enter = async (text: string) => {
    await visitor.page.getByLabel("Token").fill(text);
    await visitor.press("Enter");
  };
  await visitor.page.goto(guarded.url);
  await visitor.sees("This needs a token");
  await visitor.page.goto(`${guarded.url}#match=duel&t=3`);
  await visitor.sees("This needs a token", "main:not(.list)");
  await enter(await token("spectate", "--match", "another"));
  await visitor.sees("That token was refused");
  await enter(await token("spectate", "--match", "duel"));
  await visitor.seesTime("0:03.00");
});

test("a token that expires during a match is asked for again, and the place is kept", async (t) => {
  const visitor = await Visitor.arrive(t);
  const secret = await token("spectate");
  await visitor.page.route(
    "**/windows/600",
    (route) => route.fulfill({ status: 401, json: { error: "the token has expired" } }),
    { times: 1 },
  );
  await visitor.page.goto(`${guarded.url}#match=duel&t=3&token=${secret}`);
  await visitor.sees("The token has expired.");
  await visitor.page.getByLabel("Token").fill(secret);
  await visitor.press("Enter");
  await visitor.seesTime("0:03.00");
});
