// Makes links as the page does, and has the C++ `reel` judge what the TypeScript encoder wrote.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { ReelFile, type TickRange } from "@reel/decoder";

import { cutClip } from "../../decoder/src/encoder/cut_clip.js";
import { GOLDEN, goldenFile, goldenTrace } from "../../decoder/test/golden.js";
import { assertFramesMatch } from "../../decoder/test/trace.js";
import { input, run, scratchDirectory } from "../../testing/programs.js";
import { seededRandom } from "../../testing/random.js";
import { Service } from "../../testing/service.js";
import { ApiClient } from "../src/api.js";
import { Links } from "../src/share/links.js";
import { label, number, writeLines } from "./browser/traces.js";

const service = await Service.start();
after(() => service.stop());

/** Resolves URLs against the service, as a page's are, and keeps the last file that it posted. */
class Client extends ApiClient {
  posted = new Uint8Array();

  constructor() {
    super(undefined, new AbortController().signal);
  }

  override async send(method: string, url: string, body?: Blob): Promise<Response> {
    if (body) this.posted = new Uint8Array(await body.arrayBuffer());
    return super.send(method, new URL(url, service.url).href, body);
  }
}

/** Returns what `reel` prints. It exits with 3 if it met a gap, and prints all the same. */
async function reel(...args: string[]): Promise<string> {
  try {
    return await run("reel", ...args, "--server", service.grpc);
  } catch (error) {
    const { code, stdout, stderr } = error as { code: number; stdout: string; stderr: string };
    if (code === 3 && stderr.endsWith(" were lost\n")) return stdout;
    throw error;
  }
}

function saved(bytes: Uint8Array): string {
  const path = join(scratchDirectory(), "clip.reel");
  writeFileSync(path, bytes);
  return path;
}

async function share(match: string, ticks: TickRange, follow?: string, client = new Client()) {
  const windows = await client.getJson<{ tick: number }[]>(`v1/matches/${match}/windows`);
  const firstTicks = windows.map(({ tick }) => tick);
  const { link } = await new Links(match, client).create({ ticks, follow, ttl: "1h" }, firstTicks);
  return { link, posted: client.posted };
}

/** A match as `reel` reads it. Tags are left out, since a link has none of the match's. */
async function contentsOf(source: string, ...options: string[]) {
  const [header, ...lines] = (await reel("export", source, ...options, "-o", "-")).split("\n");
  return { header: { ...(JSON.parse(header) as object), tags: undefined }, lines };
}

/** What the service indexes of a link. */
async function indexOf(link: string) {
  const client = new Client();
  const path = `v1/matches/${link}`;
  const { gaps, first_tick, last_tick } = await client.getJson<Record<string, unknown>>(path);
  const events = await (await client.get(`${path}/events`)).text();
  const roster = await client.getJson<object[]>(`${path}/roster`);
  const changes = roster.map((change) => JSON.stringify(change)).sort();
  return { gaps, first_tick, last_tick, events, changes };
}

/** Checks a link against the match that it is from, and against the one that `reel share` makes. */
async function assertSharesExactly(match: string, ticks: TickRange): Promise<Uint8Array> {
  const range = ["--from", `${ticks.from}t`, "--to", `${ticks.to}t`];
  const { link, posted } = await share(match, ticks);
  const path = saved(posted);
  const [expected, ofLink, ofFile, verdict, made] = await Promise.all([
    contentsOf(match, ...range),
    contentsOf(link),
    contentsOf(path),
    run("reel", "verify", path),
    reel("share", match, ...range, "--json"),
  ]);
  assert.match(verdict, /^Sound/);
  assert.deepEqual(ofLink, expected);
  assert.deepEqual(ofFile, expected);
  assert.deepEqual(await indexOf(link), await indexOf((JSON.parse(made) as { link: string }).link));
  return posted;
}

test("a link has every type of value, and starts on a tick that the game skipped", async () => {
  await service.import(join(GOLDEN, "v1-every-type.reel"), "types");
  const file = new ReelFile(goldenFile("v1-every-type"));
  const ticks = Array.from(file.frames(), ({ tick }) => tick);
  await assertSharesExactly("types", { from: ticks[0], to: ticks[ticks.length - 1] });

  const skipped = ticks.map((tick) => tick + 1).filter((tick) => !ticks.includes(tick));
  const inWindow = skipped.find((tick) => ticks.some((other) => other === tick + 1));
  const betweenWindows = file.windows.map((tick) => tick - 1).findLast((t) => !ticks.includes(t));
  assert.ok(inWindow !== undefined && betweenWindows !== undefined);
  await assertSharesExactly("types", { from: inWindow, to: inWindow + 150 });
  await assertSharesExactly("types", { from: betweenWindows, to: betweenWindows });
});

test("a link keeps a gap, and leaves out a team's track and the game's packets", async () => {
  await service.import(join(GOLDEN, "v1-tracks.reel"), "tracks");
  const posted = new ReelFile(await assertSharesExactly("tracks", { from: 37, to: 131 }));
  assert.deepEqual(posted.gaps, [{ from: 90, to: 99 }]);
  assert.deepEqual(
    posted.tracks.map(({ name }) => name),
    ["main"],
  );
  await assertSharesExactly("tracks", { from: 95, to: 120 });
  await assert.rejects(share("tracks", { from: 92, to: 97 }), /nothing was recorded/);
});

test("nothing is posted if the download has a private track", async () => {
  class GreedyClient extends Client {
    override get(url: string): Promise<Response> {
      return super.get(url.replace("audience=all", "audience=server"));
    }
  }
  await service.import(join(GOLDEN, "v1-tracks.reel"), "private");
  const client = new GreedyClient();
  await assert.rejects(share("private", { from: 0, to: 9 }, undefined, client), /private tracks/);
  assert.equal(client.posted.length, 0);
});

test("a clip of several state tracks has them merged, also as their schemas grow", async () => {
  for (const name of ["v1-tracks", "v1-grown"]) {
    const clip = await cutClip(goldenFile(name), { ticks: { from: 0, to: Infinity } });
    assert.ok(assertFramesMatch(new ReelFile(clip).frames(), goldenTrace(name)) > 0);
    const expected = await contentsOf(join(GOLDEN, `${name}.reel`), "--audience", "server");
    assert.deepEqual(await contentsOf(saved(clip)), expected);
  }
});

test("a link's schema grows where the match's did, and names nothing private", async () => {
  await service.import(join(GOLDEN, "v1-grown.reel"), "grown");
  await assertSharesExactly("grown", { from: 0, to: 799 });
  const posted = await assertSharesExactly("grown", { from: 333, to: 610 });

  const componentsIn = (bytes: Uint8Array) => {
    const frames = [...new ReelFile(bytes).frames()];
    return new Set(frames.flatMap(({ schema }) => schema.components.map(({ name }) => name)));
  };
  const shared = componentsIn(posted);
  const hidden = [...componentsIn(goldenFile("v1-grown"))].filter((name) => !shared.has(name));
  assert.notDeepEqual(hidden, []);
  for (const name of hidden) assert.ok(!Buffer.from(posted).includes(name), name);
});

test("a link has the map of its own moment", async () => {
  await service.import(input("two-maps"), "maps");
  const maps = [];
  for (const from of [0, 2]) {
    const { header } = new ReelFile(await assertSharesExactly("maps", { from, to: 2 }));
    maps.push([header.map, header.mapVersion]);
  }
  assert.deepEqual(maps, [
    ["docks", "7"],
    ["tower", ""],
  ]);
});

test("what is posted has no tags, and no player who left before the range", async () => {
  const components = [{ name: "who", fields: [label("id", "player"), number("x", "position.x")] }];
  const ticks = [
    { tick: 0, set: { 1: { who: { id: "ann", x: 0 } }, 2: { who: { id: "leaver", x: 1 } } } },
    { tick: 1, remove: [2], events: [{ type: "kill", actor: "ann", target: "leaver" }] },
    { tick: 2, events: [{ type: "ping" }] },
    { tick: 3 },
  ];
  const header = { components, tags: { venue: "Hamburg" }, unindexed: ["ping"] };
  await service.import(writeLines(header, ticks), "left");
  await assertSharesExactly("left", { from: 0, to: 3 });
  const { posted } = await share("left", { from: 2, to: 3 }, "ann");
  // The header, the notes and the index are not compressed, so text in them would be seen.
  const found = ["ann", "leaver", "Hamburg"].filter((text) => Buffer.from(posted).includes(text));
  assert.deepEqual(found, ["ann"]);
  assert.deepEqual(new ReelFile(posted).tags, new Map([["reel.subject", "ann"]]));
  await assert.rejects(share("left", { from: 2, to: 3 }, "leaver"), /not in the public tracks/);
});

test("a field that was added keeps its options, so that erasing a player still blanks it", async () => {
  const fields = [
    { name: "address", type: "string", personal: true },
    { name: "yaw", type: "int", role: "yaw", blend: "step", scale: 0.5, wrap: 720 },
    { name: "heat", type: "double", step: 0.25, formerly: [{ component: "gun", name: "warmth" }] },
  ];
  const set = { 1: { added: { address: "here", yaw: 3, heat: 1.75 } } };
  const ticks = [{ tick: 0 }, { tick: 1, components: [{ name: "added", fields }], set }];
  await service.import(writeLines({ components: [] }, ticks), "options");
  await assertSharesExactly("options", { from: 0, to: 1 });
});

test("a link passes the limits on a chunk, and on the ended entities that are kept", async () => {
  const random = seededRandom(23);
  const noise = (length: number) => Buffer.from(Array.from({ length }, () => random(256)));
  const fields = [
    { name: "blob", type: "bytes" },
    { name: "padding", type: "int", list: true },
  ];
  // The first 1,100 pass the limits on counts, and the rest pass those on bytes.
  const thingAt = (tick: number) => ({
    blob: noise(tick === 1390 ? 280_000 : 2).toString("base64"),
    padding: new Array<number>(tick < 1100 ? 0 : 1000).fill(0),
  });
  const ticks = Array.from({ length: 1400 }, (_, tick) => ({
    tick,
    remove: tick > 2 ? [tick - 3] : [],
    set: { [tick]: { thing: thingAt(tick) } },
  }));
  const header = { components: [{ name: "thing", fields }], tick_rate: 1000 };
  await service.import(writeLines(header, ticks), "large");
  await assertSharesExactly("large", { from: 1, to: 1399 });
});

test("a clip is refused if it is too large", async () => {
  const ticks = { from: 0, to: Infinity };
  const tooLarge = cutClip(goldenFile("v1-every-type"), { ticks, maxBytes: 10_000 });
  await assert.rejects(tooLarge, /more than 0.01 MB/);
});
