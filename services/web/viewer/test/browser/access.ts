import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { run, scratchDirectory } from "../../../testing/programs.js";
import { Service } from "../../../testing/service.js";
import { DUEL_TRACE, RED, viewer } from "./fixture.js";
import { Visitor } from "./visitor.js";

const SECRET = "a secret that only this test knows of";
const key = join(scratchDirectory(), "secret");
writeFileSync(key, SECRET);
const authService = await Service.start({ viewer, key });
after(() => authService.stop());
await authService.import(DUEL_TRACE, "duel", "--token", await token("record"));
await authService.import(DUEL_TRACE, "open", "--token", await token("record"));
await run("reel", "publish", "open", "--server", authService.grpc, "--token", await token("admin"));

async function token(scope: string, ...args: string[]): Promise<string> {
  return (await run("reel", "token", "--auth-key", key, "--scope", scope, ...args)).trim();
}

function expiredToken(): string {
  const parts = [
    { alg: "HS256", typ: "JWT" },
    { scope: "spectate", exp: 1_000_000_000 },
  ];
  const signed = parts
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}`;
}

test("a token in the address is used, kept for the tab, and taken out of the address", async (t) => {
  const visitor = await Visitor.open(t);
  const secret = await token("spectate");
  await visitor.watch(`${authService.url}#match=duel&token=${secret}&t=3`);
  assert.equal(visitor.page.url(), `${authService.url}#match=duel&t=3`);
  await visitor.page.reload();
  await visitor.seesTime("0:03.00");
  assert.deepEqual(
    visitor.requests.filter(({ search }) => search.includes(secret)),
    [],
  );
});

test("with no token, or the wrong one, it asks for one", async (t) => {
  const visitor = await Visitor.open(t);
  const enter = async (text: string) => {
    await visitor.page.getByLabel("Token").fill(text);
    await visitor.press("Enter");
  };
  await visitor.page.goto(authService.url);
  await visitor.sees("This needs a token");
  await visitor.page.goto(`${authService.url}#match=duel&t=3`);
  await visitor.sees("This needs a token", "main:not(.list)");
  await enter(await token("spectate", "--match", "another"));
  await visitor.sees("That token was refused");
  await enter(await token("spectate", "--match", "duel"));
  await visitor.seesTime("0:03.00");
});

test("a token that expires during a match is asked for again, and the place is kept", async (t) => {
  const visitor = await Visitor.open(t);
  const secret = await token("spectate");
  await visitor.page.route(
    "**/windows/600",
    (route) => route.fulfill({ status: 401, json: { error: "the token has expired" } }),
    { times: 1 },
  );
  await visitor.page.goto(`${authService.url}#match=duel&t=3&token=${secret}`);
  await visitor.sees("The token has expired.");
  await visitor.page.getByLabel("Token").fill(secret);
  await visitor.press("Enter");
  await visitor.seesTime("0:03.00");
});

test("a public match plays with a token that has expired, or is for another match", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.page.goto(`${authService.url}#match=duel&token=${expiredToken()}`);
  await visitor.sees(/That token was refused.*expired/);
  await visitor.page.goto(`${authService.url}#match=open&t=3`);
  await visitor.seesTime("0:03.00");
  const forDuel = await token("spectate", "--match", "duel");
  await visitor.page.goto(`${authService.url}#match=open&t=5&token=${forDuel}`);
  await visitor.seesTime("0:05.00");
});

test("a public match goes on when the token expires during it", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.page.route("**/windows/*", (route) =>
    "authorization" in route.request().headers()
      ? route.fulfill({ status: 401, json: { error: "the token has expired" } })
      : route.continue(),
  );
  await visitor.page.goto(`${authService.url}#match=open&t=3&token=${await token("spectate")}`);
  await visitor.seesTime("0:03.00");
});

test("a token can be pasted with Bearer, and forgotten", async (t) => {
  const visitor = await Visitor.open(t);
  await visitor.page.goto(authService.url);
  await visitor.page.getByLabel("Token").fill(` Bearer ${await token("spectate")}`);
  await visitor.press("Enter");
  await visitor.sees("duel", ".results ul");
  await visitor.button("Forget token").click();
  await visitor.sees("This needs a token");
  await visitor.page.reload();
  await visitor.sees("This needs a token");
});

test("a moment that the token's delay still hides says so, and stays in the address", async (t) => {
  const visitor = await Visitor.open(t);
  const delayed = await token("spectate", "--delay", "1h");
  await visitor.page.goto(`${authService.url}#match=duel&t=30&token=${delayed}`);
  await visitor.sees("0:30 has not been played yet, or a delay still hides it.", ".status");
  assert.equal(await visitor.copyLink(), `${authService.url}#match=duel&t=30`);
});

test("a link plays its range with no token, until it is withdrawn", async (t) => {
  const asAdmin = ["--server", authService.grpc, "--token", await token("admin")];
  const range = ["--from", "3s", "--to", "8s"];
  const url = (await run("reel", "share", "duel", ...range, ...asAdmin)).trim();
  const visitor = await Visitor.open(t);
  const cacheRules = new Set<string>();
  visitor.page.on("response", (response) => {
    if (response.url().includes("/v1/")) cacheRules.add(response.headers()["cache-control"] ?? "");
  });
  await visitor.watch(`${url}&t=1`);
  await visitor.sees("Shared moment", "h1");
  assert.equal(await visitor.page.title(), "Shared moment · Reel");
  await visitor.seesTime("0:01.00");
  await visitor.findColour(RED);
  const slider = visitor.page.getByRole("slider");
  const ends = [await slider.getAttribute("min"), await slider.getAttribute("max")];
  assert.deepEqual(ends, ["60", "160"]);
  assert.ok((await visitor.copyLink()).startsWith(url));

  await run("reel", "unshare", url, ...asAdmin);
  // The browser may keep a link's replies for a second, but for no longer.
  assert.ok(cacheRules.size > 0);
  for (const rule of cacheRules) assert.match(rule, /^(no-store|public, max-age=1)$/);
  const devTools = await visitor.page.context().newCDPSession(visitor.page);
  await devTools.send("Network.clearBrowserCache");
  await visitor.page.reload();
  await visitor.sees("This link no longer works");
});
