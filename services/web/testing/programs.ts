// Reel's own programs, which make the matches that tests read and serve them.

import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const WEB = fileURLToPath(new URL("..", import.meta.url));
export const CHECKOUT = join(WEB, "../..");

/** Returns the path of one of the small edge-case matches that the C++ tests also use. */
export function input(name: string): string {
  return join(CHECKOUT, "tests/inputs", `${name}.jsonl`);
}

export function program(name: string): string {
  const path = join(process.env.REEL_BIN_DIR ?? join(CHECKOUT, "build/release/bin"), name);
  if (!existsSync(path)) throw new Error(`${path} is missing; build it, or set REEL_BIN_DIR`);
  return path;
}

/** Runs a program and returns its standard output. It throws if the program fails. */
export async function run(name: string, ...args: string[]): Promise<string> {
  const options = { maxBuffer: 2 ** 30, timeout: 120_000 };
  return (await promisify(execFile)(program(name), args, options)).stdout;
}

const SCRATCH = mkdtempSync(join(tmpdir(), "reel-web-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** Creates a directory that lasts until the process ends. */
export function scratchDirectory(): string {
  return mkdtempSync(join(SCRATCH, "part-"));
}
