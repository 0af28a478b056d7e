import assert from "node:assert/strict";
import { test } from "node:test";

import { xxHash32 } from "js-xxhash";

import { type Block, Blocks } from "../src/blocks.js";
import { concat, viewOf } from "../src/bytes.js";
import { ReelFile } from "../src/index.js";
import { goldenFile } from "./golden.js";

const NAME = "v1-every-type";
const whole = new ReelFile(goldenFile(NAME));
const blocks = [...new Blocks(goldenFile(NAME)).all()];

function ticksOf(file: ReelFile): number[] {
  return Array.from(file.frames(), ({ tick }) => tick);
}

function damaged(...offsets: number[]): Uint8Array {
  const bytes = goldenFile(NAME);
  for (const offset of offsets) bytes[offset] ^= 0x40;
  return bytes;
}

function blockOf(kind: string): Block {
  const block = blocks.find((each) => each.kind === kind);
  assert.ok(block);
  return block;
}

const allTicks = ticksOf(whole);

test("what is not a replay is called that", () => {
  for (const text of ["", '{"trace":1}', "\x89PNG\r\n\x1a\n"]) {
    assert.throws(() => new ReelFile(Buffer.from(text, "latin1")), { code: "not-a-replay" });
  }
});

test("a newer version is refused by its number", () => {
  const bytes = goldenFile(NAME);
  viewOf(bytes).setUint32(8, 2, true);
  viewOf(bytes).setUint32(12, xxHash32(bytes.subarray(0, 12)), true);
  assert.throws(() => new ReelFile(bytes), { code: "newer-version", message: /version 2/ });
});

test("a damaged version is not taken for a newer one", () => {
  const file = new ReelFile(damaged(9));
  assert.deepEqual(file.windows, whole.windows);
  assert.match(file.damage[0].message, /preamble/);
});

test("a file that is cut off before its header is whole says so", () => {
  for (const size of [3, 16, 20, blockOf("H").end - 1]) {
    assert.throws(() => new ReelFile(goldenFile(NAME).subarray(0, size)), { code: "cut-off" });
  }
});

test("a file that is cut off plays as far as it is whole, and says how far", () => {
  const bytes = goldenFile(NAME);
  const file = new ReelFile(bytes.subarray(0, bytes.length / 2));
  const ticks = ticksOf(file);
  assert.ok(ticks.length > 0 && ticks.length < allTicks.length);
  assert.deepEqual(ticks, allTicks.slice(0, ticks.length));
  assert.deepEqual(
    file.damage.map(({ code, message }) => [code, message]),
    [["cut-off", `it is cut off after tick ${ticks[ticks.length - 1]}`]],
  );
});

test("the runs say all that a lost index did", () => {
  for (const name of [NAME, "v1-tracks"]) {
    const bytes = goldenFile(name);
    const told = (file: ReelFile) => {
      const { ticks, gaps, tracks, tags, events, roster, windows } = file;
      return { ticks, gaps, tracks, tags, events, roster, windows };
    };
    const rebuilt = new ReelFile(bytes.subarray(0, new Blocks(bytes).indexOffset));
    assert.deepEqual(told(rebuilt), told(new ReelFile(bytes)));
  }
});

test("no one damaged block costs more than one window", () => {
  const windowOf = (tick: number) => whole.windows.findLast((window) => window <= tick);
  let losses = 0;
  for (const [i, block] of blocks.entries()) {
    const file = new ReelFile(damaged(i % 2 === 0 ? block.end - 1 : block.offset + 6));
    const kept = new Set(ticksOf(file));
    const lost = new Set(allTicks.filter((tick) => !kept.has(tick)).map(windowOf));
    assert.ok(lost.size <= 1, `block ${i} cost ${lost.size} windows`);
    if (lost.size > 0) assert.equal(file.damage[0].code, "damaged");
    losses += lost.size;
  }
  assert.ok(losses > 0);
});

test("with no index, a window whose block has a damaged head becomes a gap", () => {
  const [, second] = blocks.filter(({ kind }) => kind === "R").slice(2);
  const file = new ReelFile(damaged(second.offset + 6, blockOf("I").end - 1));
  const kept = new Set(ticksOf(file));
  const [gap] = file.gaps;
  assert.equal(file.gaps.length, 1);
  assert.deepEqual(
    allTicks.filter((tick) => !kept.has(tick)),
    allTicks.filter((tick) => tick >= gap.from && tick <= gap.to),
  );
});

test("a file with no sound header is damaged", () => {
  const ends = blocks.filter(({ kind }) => kind === "H").map(({ end }) => end - 1);
  assert.throws(() => new ReelFile(damaged(...ends)), { code: "damaged", message: /header/ });
});

test("a block of an unknown kind is skipped", () => {
  const bytes = goldenFile(NAME);
  const { offset, end } = blockOf("H");
  const unknown = bytes.slice(offset, end);
  unknown[4] = "X".charCodeAt(0);
  viewOf(unknown).setUint32(13, xxHash32(unknown.subarray(0, 13)), true);
  const rest = bytes.subarray(offset, blockOf("I").offset);
  const file = new ReelFile(concat([bytes.subarray(0, offset), unknown, rest]));
  assert.deepEqual(ticksOf(file), allTicks);
});
