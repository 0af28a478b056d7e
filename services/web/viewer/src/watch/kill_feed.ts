import { ChangeDetector, h, setChildren } from "../dom.js";
import { clipLink, killLabel } from "./labels.js";
import type { WatchSession } from "./watch_session.js";

const SHOW_SECONDS = 6;
const MAX_LINES = 4;

/** The last few kills, shown over the picture. */
export class KillFeed {
  readonly element = h("div", { className: "feed", role: "log", ariaLabel: "Kill feed" });
  readonly #inputs = new ChangeDetector();

  constructor(private readonly session: WatchSession) {}

  update(): void {
    const { session } = this;
    const tick = session.sample?.tick ?? -1;
    const since = tick - SHOW_SECONDS * session.match.header.tickRate;
    const kills = session.eventIndex.killsBetween(since, tick).slice(-MAX_LINES);
    if (!this.#inputs.changed(...session.roster.teams, ...kills)) return;
    setChildren(
      this.element,
      ...kills.map((kill) =>
        clipLink(session, session.killCam(kill), ...killLabel(session.roster, kill)),
      ),
    );
  }
}
