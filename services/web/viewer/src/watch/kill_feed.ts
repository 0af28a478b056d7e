import { Changes, fill, h } from "../dom.js";
import { clipLink, killWords } from "./labels.js";
import type { Viewing } from "./watch_session.js";

const SECONDS = 6;
const LINES = 4;

/** The last few kills, over the picture. */
export class KillFeed {
  readonly element = h("div", { className: "feed", role: "log", ariaLabel: "Kill feed" });
  readonly #changes = new Changes();

  constructor(private readonly viewing: Viewing) {}

  update(): void {
    const { viewing } = this;
    const tick = viewing.sample?.tick ?? -1;
    const since = tick - SECONDS * viewing.match.header.tickRate;
    const kills = viewing.story.killsBetween(since, tick).slice(-LINES);
    if (!this.#changes.in(...viewing.roster.sides, ...kills)) return;
    fill(
      this.element,
      ...kills.map((kill) =>
        clipLink(viewing, viewing.killCam(kill), ...killWords(viewing.roster, kill)),
      ),
    );
  }
}
