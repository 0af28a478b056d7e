import { after } from "node:test";

import { buildViewer, launchBrowser } from "../../../testing/browser.js";
import { Service } from "../../../testing/service.js";
import { writeTrace } from "./traces.js";

export const RED = "#ff6a5e";
export const BLUE = "#4fa8ff";
export const HEAT_MAP_LEGEND = "Level guessed from where players walked";

export const viewer = buildViewer();
export const [browser, service] = await Promise.all([launchBrowser(), Service.start({ viewer })]);
after(() => Promise.all([browser.close(), service.stop()]));

export const DUEL_TRACE = writeTrace();
export const DUEL = `${service.url}#match=duel`;
await service.import(DUEL_TRACE, "duel");

/** Imports a trace, and returns the match's URL in the viewer. */
export async function importMatch(trace: string, match: string): Promise<string> {
  await service.import(trace, match);
  return `${service.url}#match=${match}`;
}

/** Makes something when a test first needs it, and gives later tests the same one. */
export function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}
