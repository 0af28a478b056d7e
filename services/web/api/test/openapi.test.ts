// Tests docs/openapi.yaml against a real reeld that asks for tokens.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { input, run, scratchDirectory } from "../../testing/programs.js";
import { Service } from "../../testing/service.js";
import { assertDescribed, type Call, type Reply, send } from "./client.js";
import {
  assertFits,
  type Operation,
  operationNamed,
  operations,
  queryParametersOf,
  validation,
} from "./description.js";

const key = join(scratchDirectory(), "secret");
writeFileSync(key, "a secret that only this test knows of");
const service = await Service.start({ key });
after(() => service.stop());
const adminToken = await tokenFor("admin");
const asAdmin = ["--server", service.grpc, "--token", adminToken];

await Promise.all([playMatch("duel"), playMatch("open")]);
await run("reel", "publish", "open", ...asAdmin);
await service.import(input("quiet"), "spare", "--token", adminToken);
const moment = await exportMoment();
const lastingLink = await share();
const spareLink = await share();
const [death] = await list<{ tick: number; target: string }>("listEvents", { type: "kill" });
const [highlight] = await list<{ player: string }>("listHighlights");
const [clip] = await list<{ name: string }>("listClips");
const [firstChange] = await list<{ cursor: string }>("listChanges");

async function tokenFor(scope: string): Promise<string> {
  const token = await run("reel", "token", "--auth-key", key, "--scope", scope);
  return token.trim();
}

/** Arena's matches have kills, a roster, a private track and a shared clip. */
async function playMatch(match: string): Promise<void> {
  const game = ["--players", "6", "--seconds", "30", "--seed", "1", "--no-killcams"];
  await run("arena", "match", "--match", match, ...game, ...asAdmin);
}

async function exportMoment(): Promise<Uint8Array<ArrayBuffer>> {
  const file = join(scratchDirectory(), "moment.reel");
  await run("reel", "export", "duel", "--from", "3s", "--to", "8s", "-o", file, ...asAdmin);
  return Uint8Array.from(readFileSync(file));
}

async function share(): Promise<string> {
  const reply = await expectStatus(201, operationNamed("share"), { body: moment });
  return (JSON.parse(reply.text) as { link: string }).link;
}

async function list<Item>(id: string, query: Call["query"] = {}): Promise<Item[]> {
  const reply = await expectStatus(200, operationNamed(id), { query });
  return JSON.parse(reply.text) as Item[];
}

/** Unless the call says otherwise, an admin makes it, about the match "duel". */
async function expectStatus(status: number, operation: Operation, call: Call): Promise<Reply> {
  const path = { match: "duel", ...call.path };
  const reply = await send(service.url, operation, { token: adminToken, ...call, path });
  assert.equal(reply.status, status, `${operation.operationId}: ${reply.text.slice(0, 200)}`);
  return reply;
}

/** Returns the query for the second page, where each page has one item. */
async function secondPageOf(id: string): Promise<Call["query"]> {
  const { headers } = await expectStatus(200, operationNamed(id), { query: { page_size: 1 } });
  const next = /^<(.+)>; rel="next"$/.exec(headers.get("Link") ?? "");
  assert.ok(next, `${id} has no second page`);
  const token = new URL(next[1], service.url).searchParams.get("page_token");
  assert.ok(token);
  return { page_size: 1, page_token: token };
}

async function sealedWindowName(): Promise<string> {
  const redirect = await expectStatus(307, operationNamed("getWindow"), { path: { window: "0" } });
  return redirect.headers.get("Location") ?? "";
}

interface Example extends Call {
  readonly id: string;
  readonly status: number;
}

const RANGE = { from: 100, to: 200 };
const KILL_CAM = {
  victim: death.target,
  at: death.tick,
  exact: true,
  seconds_before: 1.5,
  seconds_after: 0.5,
};
const FILTERS = {
  player: "alpha",
  search: "ALPHA yard",
  tag: ["mode=ranked", "host=eu-1"],
  game: "arena",
  map: "yard",
  since: "2020-01-01",
  until: "2200-01-01T00:00:00Z",
};

/** Calls that succeed, in this order. No list that they ask for is empty. */
const EXAMPLES: readonly Example[] = [
  { id: "changeTags", status: 204, body: `{"host": "eu-1", "absent": null}` },
  { id: "changeTags", status: 204, body: `{"mode": "ranked"}`, query: { public: true } },
  { id: "pin", status: 204, query: RANGE },
  { id: "publish", status: 204 },
  { id: "getMatch", status: 200 },
  { id: "getMatch", status: 200, path: { match: lastingLink } },
  { id: "unpublish", status: 204 },
  { id: "unpin", status: 204, query: RANGE },
  { id: "listMatches", status: 200 },
  { id: "listMatches", status: 200, query: FILTERS },
  { id: "listMatches", status: 200, query: await secondPageOf("listMatches") },
  { id: "listEvents", status: 200, query: { type: "kill", player: death.target } },
  { id: "listEvents", status: 200, query: await secondPageOf("listEvents") },
  { id: "listRoster", status: 200, query: { audience: "team:red" } },
  { id: "listRoster", status: 200, query: await secondPageOf("listRoster") },
  { id: "listHighlights", status: 200, query: { top: 3, player: highlight.player } },
  // These two lists end a page only when it is too large, so here they give no token to send back.
  { id: "listHighlights", status: 200, query: { audience: "all", page_token: "" } },
  { id: "listClips", status: 200, query: { page_token: "" } },
  { id: "getHeader", status: 200 },
  { id: "listWindows", status: 200 },
  { id: "getWindow", status: 307, path: { window: "0" } },
  { id: "getWindow", status: 200, path: { window: await sealedWindowName() } },
  { id: "streamMatch", status: 200, query: { from: 700 } },
  { id: "downloadMatch", status: 200, query: RANGE },
  { id: "downloadMatch", status: 200, query: { audience: "player:alpha" } },
  { id: "streamKillCam", status: 200, query: KILL_CAM },
  { id: "downloadKillCam", status: 200, query: { ...KILL_CAM, audience: "all" } },
  { id: "streamClip", status: 200, path: { clip: clip.name } },
  { id: "downloadClip", status: 200, path: { clip: clip.name }, query: { audience: "all" } },
  { id: "downloadLevel", status: 200, query: { tick: 100 } },
  { id: "share", status: 201, body: moment, query: { ttl: "1h" } },
  { id: "listLinks", status: 200, query: await secondPageOf("listLinks") },
  { id: "unshare", status: 204, path: { link: spareLink } },
  { id: "deleteMatch", status: 204, path: { match: "spare" }, query: { force: true } },
  { id: "listChanges", status: 200, query: { after: firstChange.cursor, wait: 1, page_size: 100 } },
];

function examplesOf({ operationId }: Operation): Example[] {
  return EXAMPLES.filter(({ id }) => id === operationId);
}

/** Returns the operation's first example, with these members of its path and query replaced. */
function varied(operation: Operation, change: Call): Example {
  const [example] = examplesOf(operation);
  const path = { ...example.path, ...change.path };
  const query = { ...example.query, ...change.query };
  return { ...example, ...change, path, query };
}

test("the description is valid OpenAPI", () => {
  assert.deepEqual(validation, { valid: true });
});

test("every operation, successful status and query parameter has an example", () => {
  assert.ok(operations.length > 0);
  for (const operation of operations) {
    const { operationId, responses } = operation;
    const examples = examplesOf(operation);
    assert.ok(examples.length > 0, `${operationId} is never called`);
    for (const status of Object.keys(responses).filter((name) => name !== "default")) {
      const isSeen = examples.some((example) => String(example.status) === status);
      assert.ok(isSeen, `${operationId} never gives ${status}`);
    }
    for (const { name, schema } of queryParametersOf(operation)) {
      const values = examples.map(({ query }) => query?.[name]);
      const given = values.filter((value) => value !== undefined);
      assert.ok(given.length > 0, `${operationId} is never given ${name}`);
      for (const value of given) assertFits(value, schema, `${operationId}'s ${name}`);
    }
  }
});

test("every example is answered as described", async () => {
  for (const example of EXAMPLES) {
    const reply = await expectStatus(example.status, operationNamed(example.id), example);
    assert.notEqual(reply.text, "[]", `${example.id} gave no item to check`);
  }
});

test("with no token, a private match is 401", async () => {
  for (const operation of operations) {
    const reply = await expectStatus(401, operation, varied(operation, { token: undefined }));
    assert.equal(reply.headers.get("WWW-Authenticate"), "Bearer");
  }
});

test("with no token, a public match allows only the operations that say so", async () => {
  for (const operation of operations) {
    const isOpen = operation.security?.some((needs) => Object.keys(needs).length === 0);
    const call = varied(operation, { token: undefined, path: { match: "open" } });
    await expectStatus(isOpen ? call.status : 401, operation, call);
  }
});

test("a token of the wrong scope is 403", async () => {
  const token = await tokenFor("record");
  for (const operation of operations) {
    await expectStatus(403, operation, varied(operation, { token }));
  }
});

test("a match or a link that does not exist is 404", async () => {
  const path = { match: "absent", link: "absent" };
  for (const operation of operations.filter(({ path }) => path.includes("{"))) {
    // Links outlive their match, so they are listed whether or not it exists.
    const status = operation.operationId === "listLinks" ? 200 : 404;
    await expectStatus(status, operation, varied(operation, { path }));
  }
});

test("an unknown parameter is 400, and the error lists just those that are described", async () => {
  for (const operation of operations) {
    const reply = await expectStatus(400, operation, varied(operation, { query: { odd: 1 } }));
    const taken = /it takes ([\w, ]+)/.exec(reply.text)?.[1] ?? "";
    const served = taken === "none" ? [] : taken.split(", ");
    const described = queryParametersOf(operation).map(({ name }) => name);
    assert.deepEqual(new Set(served), new Set(described), operation.operationId);
  }
});

test("a number above its maximum is 400, and so is a missing parameter", async () => {
  for (const operation of operations) {
    for (const { name, required, schema } of queryParametersOf(operation)) {
      const wrongValues: (string | number)[] = required ? [""] : [];
      if (schema.maximum !== undefined) wrongValues.push(schema.maximum + 1);
      for (const value of wrongValues) {
        await expectStatus(400, operation, varied(operation, { query: { [name]: value } }));
      }
    }
  }
});

test("ticks outside the match are 416", async () => {
  for (const id of ["streamMatch", "downloadMatch", "pin"]) {
    await expectStatus(416, operationNamed(id), { query: { from: 1_000_000 } });
  }
});

test("the check fails for a response that differs from the description", async () => {
  const operation = operationNamed("getMatch");
  const reply = await expectStatus(200, operation, { path: { match: lastingLink } });
  const edits: [string, string, RegExp][] = [
    [`"game":`, `"odd":1,"game":`, /"unevaluatedProperty":"odd"/],
    [`"team":`, `"odd":1,"team":`, /"unevaluatedProperty":"odd"/],
    [`"expires_ms":`, `"odd":1,"expires_ms":`, /"unevaluatedProperty":"odd"/],
    [`"game":"arena",`, "", /"missingProperty":"game"/],
    [`"game":"arena"`, `"game":7`, /must be string/],
  ];
  for (const [before, replacement, complaint] of edits) {
    const text = reply.text.replace(before, replacement);
    assert.throws(() => assertDescribed(operation, { ...reply, text }), complaint);
  }
  const headers = new Headers({ "Content-Type": "text/plain" });
  assert.throws(() => assertDescribed(operation, { ...reply, headers }), /text\/plain/);
  assert.throws(() => assertDescribed(operation, { ...reply, status: 202 }), /not described/);
});
