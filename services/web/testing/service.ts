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
  const wasRunning = child.kill("SIGKILL");
  if (wasRunning) await once(child, "exit");
}

export interface ServiceOptions {
  /** A directory to serve in place of the built-in viewer. */
  readonly viewer?: string;
  /** The file of the secret that tokens are signed with. */
  readonly key?: string;
  /** More lines for its configuration. */
  readonly settings?: readonly string[];
}

/** A real reeld on loopback, with a store of its own. */
export class Service {
  private constructor(
    private process: ChildProcess,
    private readonly args: readonly string[],
    readonly grpc: string,
    readonly url: string,
  ) {}

  static async start({ viewer, key, settings = [] }: ServiceOptions = {}): Promise<Service> {
    const directory = scratchDirectory();
    const config = join(directory, "reeld.toml");
    const lines = viewer ? [`http.viewer = ${JSON.stringify(viewer)}`, ...settings] : settings;
    writeFileSync(config, lines.join("\n"));
    const args = ["--data", join(directory, "store"), "--config", config];
    if (key) args.push("--auth-key", key);
    const child = start("reeld", ...args, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0");
    const ready = await firstLineOf(child);
    const [, grpc, http] = /grpc=(\S+) http=(\S+)/.exec(ready) ?? [];
    return new Service(child, args, grpc, `http://${http}/`);
  }

  async import(file: string, match: string, ...args: string[]): Promise<void> {
    await run("reel", "import", file, "--server", this.grpc, "--match", match, ...args);
  }

  /** Stores the level of a map. `args` may give a `--version`. */
  async addMap(name: string, file: string, ...args: string[]): Promise<void> {
    await run("reel", "map", "add", name, file, "--server", this.grpc, ...args);
  }

  signal(name: "SIGSTOP" | "SIGCONT"): void {
    this.process.kill(name);
  }

  stop(): Promise<void> {
    return stop(this.process);
  }

  /** Restarts the service after `stop`, with the same store and the same addresses. */
  async startAgain(): Promise<void> {
    const http = new URL(this.url).host;
    const child = start("reeld", ...this.args, "--listen", this.grpc, "--http", http);
    this.process = child;
    await firstLineOf(child);
  }
}
