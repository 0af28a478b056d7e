import { h, setShown, setText } from "../dom.js";
import type { Overview } from "../overview/overview.js";
import type { WatchSession } from "./watch_session.js";

/**
 * Labels the parts of the picture that are guessed or shifted in time, so they are not taken as
 * fact.
 */
export class Legend {
  readonly #lag = h("p", { hidden: true });
  readonly #level = h("p", { hidden: true }, "Level guessed from where players walked");
  readonly element = h("div", { className: "legend" }, this.#lag, this.#level);

  constructor(
    private readonly session: WatchSession,
    private readonly overview: Overview,
  ) {}

  update(): void {
    const { roster, followed = "", playhead } = this.session;
    const { name } = roster.at(followed, playhead.tick);
    setText(this.#lag, `As ${name} saw it. Outlines are the server's positions`);
    setShown(this.#lag, this.overview.showsLag);
    setShown(this.#level, this.overview.showsLevel);
  }
}
