import { readFileSync } from "node:fs";
import { join } from "node:path";

import { decompress } from "fzstd";

import { CHECKOUT } from "../../testing/programs.js";
import { Blocks } from "../src/blocks.js";
import { readRun, type Run } from "../src/run.js";

export const GOLDEN = join(CHECKOUT, "tests/golden");

/** A copy that is the caller's to damage. */
export function goldenFile(name: string): Uint8Array {
  return new Uint8Array(readFileSync(join(GOLDEN, `${name}.reel`)));
}

export function goldenTrace(name: string): string {
  return new TextDecoder().decode(decompress(readFileSync(join(GOLDEN, `${name}.jsonl.zst`))));
}

/** In the order of the file. */
export function goldenRuns(name: string): Run[] {
  const blocks = new Blocks(goldenFile(name));
  const runs = [...blocks.all()].filter(({ kind }) => kind === "R");
  return runs.map(({ offset }) => readRun(blocks.message(offset, "R")));
}
