// Bytes whose checksums are right, as anyone can make them, but which no encoder wrote.

import assert from "node:assert/strict";
import { test } from "node:test";

import { seededRandom } from "../../testing/random.js";
import { Blocks } from "../src/blocks.js";
import {
  FrameDecoder,
  PacketDecoder,
  readHeader,
  readResponse,
  ReelError,
  ReelFile,
} from "../src/index.js";
import type { Run } from "../src/index.js";
import { MAX_MESSAGE_VALUES } from "../src/limits.js";
import { inflate, Inflater } from "../src/zstd.js";
import { goldenFile, goldenRuns } from "./golden.js";

const ZSTD = [0x28, 0xb5, 0x2f, 0xfd];

function scrambled(bytes: Uint8Array, random: (bound: number) => number): Uint8Array {
  const copy = bytes.slice();
  copy[random(copy.length)] = random(256);
  return copy;
}

function withScrambledPayload(runs: readonly Run[], random: (bound: number) => number): Run[] {
  const run = runs[random(runs.length)];
  const chunk = run.chunks[random(Math.min(run.chunks.length, 10))];
  const bad = { ...chunk, payload: scrambled(chunk.payload, random) };
  const chunks = run.chunks.map((each) => (each === chunk ? bad : each));
  return runs.map((each) => (each === run ? { ...run, chunks } : each));
}

test("a scrambled state payload is damage, and never a crash", () => {
  const random = seededRandom(1);
  const file = new ReelFile(goldenFile("v1-every-type"));
  const windows = file.windows.slice(0, 3).map((window) => file.read(window).runs);
  let noticed = 0;
  for (let i = 0; i < 200; i++) {
    const decoder = new FrameDecoder(file.header);
    for (const run of withScrambledPayload(windows[i % 3], random)) decoder.add(run);
    const ticks = Array.from(decoder.frames(), ({ tick }) => tick);
    assert.ok(ticks.every((tick, k) => k === 0 || tick > ticks[k - 1]));
    noticed += decoder.damage.length;
  }
  assert.ok(noticed > 100, `only ${noticed} were noticed`);
});

test("a scrambled payload of packets is damage, and never a crash", () => {
  const random = seededRandom(2);
  const runs = goldenRuns("v1-tracks").filter(({ track }) => track === 2);
  let noticed = 0;
  for (let i = 0; i < 100; i++) {
    const decoder = new PacketDecoder(2);
    for (const run of withScrambledPayload(runs.slice(0, 1), random)) decoder.add(run);
    for (const { tick } of decoder.packets()) assert.ok(tick <= runs[0].ticks.to);
    noticed += decoder.damage.length;
  }
  assert.ok(noticed > 20, `only ${noticed} were noticed`);
});

test("a scrambled header is read or refused, and never a crash", () => {
  const random = seededRandom(3);
  const blocks = new Blocks(goldenFile("v1-every-type"));
  const [{ offset }] = blocks.all();
  let refused = 0;
  for (let i = 0; i < 100; i++) {
    try {
      readHeader(scrambled(blocks.body(offset, "H"), random));
    } catch (error) {
      assert.ok(error instanceof ReelError, String(error));
      refused++;
    }
  }
  assert.ok(refused > 50, `only ${refused} were refused`);
});

test("a zstd frame is refused before its size is allocated", () => {
  const stating = (...size: number[]) => Uint8Array.of(...ZSTD, ...size, 1, 0, 0);
  const message = /must state a size/;
  assert.throws(() => inflate(stating(0xa0, 0, 0, 0, 0x70), 1 << 20), { message });
  assert.throws(() => inflate(stating(0x00, 0xa0), 1 << 20), { message });
});

test("a stream of packets is held to its window and its size", () => {
  const unfinished = (window: number, ...blocks: number[]) =>
    Uint8Array.of(...ZSTD, 0, window, ...blocks);
  const run128k = [0x02, 0x00, 0x10, 7];
  assert.throws(() => new Inflater(1 << 20).inflate(unfinished(0xa0), 1 << 20), /window/);
  const bomb = unfinished(0x50, ...Array.from({ length: 9 }, () => run128k).flat());
  assert.throws(() => new Inflater(1 << 20).inflate(bomb, 1 << 20), /inflates to over/);
});

test("a message cannot hold a value in every two bytes", () => {
  const zeros = Buffer.alloc(2 * (MAX_MESSAGE_VALUES + 1), Uint8Array.of(0x20, 0));
  assert.throws(() => readResponse(zeros), { code: "damaged", message: /values/ });
});
