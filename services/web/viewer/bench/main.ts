// Measures the viewer on one match, served by a real reeld:
//   npm run bench -- MATCH_FILE [LEVEL_FILE]

import { cpus, loadavg } from "node:os";
import { resolve } from "node:path";

import type { Browser, Page } from "playwright-core";

import { buildViewer, launchBrowser } from "../../testing/browser.js";
import { Service } from "../../testing/service.js";

const VIEWPORT = { width: 1280, height: 720 };
/** With no graphics card, much of a frame's time goes on its pixels. This shows the rest. */
const SMALL_VIEWPORT = { width: 400, height: 300 };
const OPENINGS = 7;
const PLAY_SECONDS = 20;
const NETWORKS = {
  loopback: undefined,
  "20 Mbit/s, 30 ms": { latency: 30, downloadThroughput: 2.5e6, uploadThroughput: 2.5e6 },
};

function percentile(values: readonly number[], share: number): number {
  return [...values].sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

async function inNewTab<T>(browser: Browser, use: (page: Page) => Promise<T>): Promise<T> {
  const context = await browser.newContext({ viewport: VIEWPORT });
  try {
    return await use(await context.newPage());
  } finally {
    await context.close();
  }
}

/**
 * Times the first picture from the start of navigation, and counts the bytes requested before
 * it.
 */
async function open(page: Page, url: string, network?: (typeof NETWORKS)[keyof typeof NETWORKS]) {
  if (network) {
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("Network.enable");
    await devTools.send("Network.emulateNetworkConditions", { offline: false, ...network });
  }
  await page.goto(url);
  await page.locator(".overview[aria-busy=false]").waitFor();
  return page.evaluate(() => {
    const [{ startTime: ms }] = performance.getEntriesByName("first-picture");
    const loads = performance
      .getEntries()
      .filter((entry) => entry instanceof PerformanceResourceTiming);
    const early = loads.filter(({ startTime }) => startTime <= ms);
    return {
      ms,
      bytes: early.reduce((sum, load) => sum + load.transferSize, 0),
      allBytes: loads.reduce((sum, load) => sum + load.transferSize, 0),
    };
  });
}

/**
 * Returns the times between frames. It starts at the first picture, so it includes loading the
 * heat map.
 */
async function play(page: Page, url: string, keys: readonly string[]) {
  await page.goto(url);
  await page.locator(".watch[aria-busy=false]").waitFor();
  for (const key of [...keys, "Space"]) await page.keyboard.press(key);
  return page.evaluate(async (seconds) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times[times.length - 1] < times[0] + 1000 * seconds) {
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, i) => time - times[i]);
  }, PLAY_SECONDS);
}

/**
 * Returns the time that each frame of the 3D view took, until the graphics card, or the software that
 * stands in for one, had finished it. Reading a pixel waits for that.
 */
async function play3d(page: Page, url: string) {
  await page.goto(url);
  await page.locator(".view3d[aria-busy=false]").waitFor({ timeout: 300_000 });
  await page.keyboard.press("Space");
  return page.locator(".view3d canvas").evaluate(async (canvas: HTMLCanvasElement, seconds) => {
    const gl = canvas.getContext("webgl2");
    const pixel = new Uint8Array(4);
    const times: number[] = [];
    const end = performance.now() + 1000 * seconds;
    while (performance.now() < end) {
      await new Promise(requestAnimationFrame);
      gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      times.push(performance.now());
    }
    return times.slice(1).map((time, i) => time - times[i]);
  }, PLAY_SECONDS);
}

async function measure(browser: Browser, service: Service, level?: string): Promise<void> {
  const response = await fetch(`${service.url}v1/matches/bench`);
  const info = (await response.json()) as Info;
  if (level !== undefined) await service.addMap(info.map, level);
  const seconds = (info.last_tick - info.first_tick) / info.tick_rate;
  const start = `${service.url}#match=bench`;
  // Late in a window, so that a baseline and most of a window are decoded first.
  const middle = `${start}&t=${Math.floor(seconds / 20) * 10 + 9}`;
  console.log(
    `${seconds.toFixed(0)} s, ${info.bytes} bytes; Chromium ${browser.version()}, with no GPU`,
  );

  await measureOpening(browser, { start, middle });
  await measurePlayback(browser, middle, info.players.at(0)?.player ?? "");
  await measure3d(browser, middle);
}

async function measureOpening(browser: Browser, urls: Record<string, string>): Promise<void> {
  const openings: Record<string, object> = {};
  for (const [name, network] of Object.entries(NETWORKS)) {
    for (const [place, url] of Object.entries(urls)) {
      const runs = [];
      for (let i = 0; i < OPENINGS; i++) {
        runs.push(await inNewTab(browser, (page) => open(page, url, network)));
      }
      const times = runs.map(({ ms }) => Math.round(ms));
      openings[`${place}; ${name}`] = {
        "median ms": percentile(times, 0.5),
        "worst ms": percentile(times, 1),
        KB: Math.round(Math.max(...runs.map(({ bytes }) => bytes)) / 1000),
        "KB with the level": Math.round(runs[0].allBytes / 1000),
      };
    }
  }
  console.table(openings);
}

async function measurePlayback(browser: Browser, url: string, player: string): Promise<void> {
  const follow = `&follow=${encodeURIComponent(player)}`;
  const cases = {
    "whole level": ["", []],
    following: [follow, []],
    "at 4×": ["", [">", ">", ">"]],
  } as const;
  const playbacks: Record<string, object> = {};
  for (const [name, [suffix, keys]] of Object.entries(cases)) {
    const gaps = await inNewTab(browser, (page) => play(page, url + suffix, keys));
    playbacks[name] = {
      "frames a second": Number(((1000 * gaps.length) / gaps.reduce((a, b) => a + b)).toFixed(1)),
      "99th percentile ms": Number(percentile(gaps, 0.99).toFixed(1)),
      "worst ms": Number(percentile(gaps, 1).toFixed(1)),
    };
  }
  console.table(playbacks);
}

/** With nobody named, the viewer follows the first player who is in the picture. */
async function measure3d(browser: Browser, url: string): Promise<void> {
  const cases = {
    "3D, first person": ["first", VIEWPORT],
    "3D, following": ["follow", VIEWPORT],
    "3D, free": ["free", VIEWPORT],
    "3D, first person, small": ["first", SMALL_VIEWPORT],
  } as const;
  const frameTimes: Record<string, object> = {};
  for (const [name, [view, viewport]] of Object.entries(cases)) {
    const times = await inNewTab(browser, async (page) => {
      await page.setViewportSize(viewport);
      return play3d(page, `${url}&view=${view}`);
    });
    frameTimes[name] = {
      "median frame ms": Number(percentile(times, 0.5).toFixed(1)),
      "99th percentile ms": Number(percentile(times, 0.99).toFixed(1)),
      "worst ms": Number(percentile(times, 1).toFixed(1)),
    };
  }
  console.table(frameTimes);
}

interface Info {
  map: string;
  first_tick: number;
  last_tick: number;
  tick_rate: number;
  bytes: number;
  players: { player: string }[];
}

const [file, level] = [2, 3].map((index) => {
  const path = process.argv.at(index);
  return path && resolve(process.env.INIT_CWD ?? "", path);
});
if (file === undefined) {
  console.error("usage: npm run bench -- MATCH_FILE [LEVEL_FILE]");
  process.exit(2);
}
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(2)}`);
const [browser, service] = await Promise.all([
  launchBrowser(),
  Service.start({ viewer: buildViewer() }),
]);
try {
  await service.import(file, "bench");
  await measure(browser, service, level);
} finally {
  await Promise.all([browser.close(), service.stop()]);
}
