import { execFileSync, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { type Browser, chromium, firefox } from "playwright-core";

import { scratchDirectory, WEB } from "./programs.js";
import { firstLineOf } from "./service.js";

/** Playwright already turns off updates and safe browsing. These stop the rest of its own traffic. */
const FIREFOX_PREFERENCES = {
  "network.dns.disabled": true, // Tests use only 127.0.0.1.
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "app.normandy.enabled": false,
  "browser.region.update.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "toolkit.telemetry.enabled": false,
  "webgl.force-enabled": true, // A machine with no graphics card draws in software.
};

/** Bundles the viewer into a scratch directory, and returns the directory. */
export function buildViewer(): string {
  const directory = scratchDirectory();
  execFileSync(process.execPath, [join(WEB, "build.mjs"), directory], { stdio: "inherit" });
  return directory;
}

export function launchBrowser(): Promise<Browser> {
  const executablePath = findProgram("chromium", "google-chrome");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Launches the system's own Firefox, and drives it over WebDriver BiDi. It has WebGL only if it has
 * a display, so it gets a virtual one, which ends when Firefox does.
 */
export async function launchFirefox(): Promise<Browser> {
  const executablePath = findProgram("firefox-esr", "firefox");
  const screen = spawn(findProgram("Xvfb"), ["-displayfd", "1", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 600_000,
  });
  try {
    const browser = await firefox.launch({
      channel: "moz-firefox",
      executablePath,
      headless: false,
      env: { ...process.env, DISPLAY: `:${await firstLineOf(screen)}` },
      firefoxUserPrefs: FIREFOX_PREFERENCES,
    });
    return browser.on("disconnected", () => screen.kill());
  } catch (error) {
    screen.kill();
    throw error;
  }
}

function findProgram(...names: string[]): string {
  const path = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => names.map((name) => join(directory, name)))
    .find((each) => existsSync(each));
  if (!path) throw new Error(`${names[0]} is not on PATH; install it to test the viewer`);
  return path;
}
