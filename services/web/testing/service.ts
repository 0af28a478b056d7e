import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { program, run, scratchDirectory } from "./programs.js";

const children: ChildProcess[] = [];
process.prependListener("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});

/** Starts a program that runs until it is stopped, or at the latest until this process ends. */
export function start(name: string, ...args: string[]) {
  const child = spawn(program(name), args, {
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 600_000,
  });
  children.push(child);
  return child;
}

export async function firstLineOf(child: ReturnType<typeof start>): Promise<string> {
  for await (const line of createInterface(child.stdout)) return line;
  throw new Error(`${child.spawnargs.join(" ")} ended without a word`);
}

export async function stop(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** A real reeld on loopback, with a store of its own. */
export class Service {
  private constructor(
    private readonly process: ChildProcess,
    readonly grpc: string,
    readonly url: string,
  ) {}

  /** `viewer` is a directory to serve in place of the built-in viewer. */
  static async start({ viewer, key }: { viewer?: string; key?: string } = {}): Promise<Service> {
    const directory = scratchDirectory();
    const config = join(directory, "reeld.toml");
    writeFileSync(config, viewer ? `http.viewer = ${JSON.stringify(viewer)}\n` : "");
    const child = start(
      "reeld",
      ...["--data", join(directory, "store"), "--config", config],
      ...["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"],
      ...(key ? ["--auth-key", key] : []),
    );
    const ready = await firstLineOf(child);
    const [, grpc, http] = /grpc=(\S+) http=(\S+)/.exec(ready) ?? [];
    return new Service(child, grpc, `http://${http}/`);
  }

  async import(file: string, match: string, ...args: string[]): Promise<void> {
    await run("reel", "import", file, "--server", this.grpc, "--match", match, ...args);
  }

  stop(): Promise<void> {
    return stop(this.process);
  }
}
