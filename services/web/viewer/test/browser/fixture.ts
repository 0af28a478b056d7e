import { after } from "node:test";

import { buildViewer, launchBrowser } from "../../../testing/browser.js";
import { Service } from "../../../testing/service.js";
import { writeTrace } from "./traces.js";

export const RED = "#ff6a5e";
export const GROUND = "#1e2433";

export const viewer = buildViewer();
export const [browser, service] = await Promise.all([launchBrowser(), Service.start({ viewer })]);
after(() => Promise.all([browser.close(), service.stop()]));

export const DUEL_TRACE = writeTrace();
export const DUEL = `${service.url}#match=duel`;
await service.import(DUEL_TRACE, "duel");
