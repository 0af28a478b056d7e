import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { type Browser, chromium } from "playwright-core";

import { scratchDirectory, WEB } from "./programs.js";

/** Bundles the viewer into a scratch directory, and returns the directory. */
export function buildViewer(): string {
  const directory = scratchDirectory();
  execFileSync(process.execPath, [join(WEB, "build.mjs"), directory], { stdio: "inherit" });
  return directory;
}

export function launchBrowser(): Promise<Browser> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => ["chromium", "google-chrome"].map((name) => join(directory, name)))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error("chromium is not on PATH; install it to test the viewer");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
