import { h, setShown, setText } from "../dom.js";
import type { Overview } from "../overview/overview.js";
import type { Viewing } from "./watch_session.js";

/** Says what in the picture is not simply the server's word, so that no one takes it for that. */
export class Legend {
  readonly #lag = h("p", { hidden: true });
  readonly #level = h("p", { hidden: true }, "Level guessed from where players walked");
  readonly element = h("div", { className: "legend" }, this.#lag, this.#level);

  constructor(
    private readonly viewing: Viewing,
    private readonly overview: Overview,
  ) {}

  update(): void {
    const { roster, followed = "", playhead } = this.viewing;
    const { name } = roster.at(followed, playhead.tick);
    setText(this.#lag, `As ${name} saw it. Outlines are the server's positions`);
    setShown(this.#lag, this.overview.showsLag);
    setShown(this.#level, this.overview.showsLevel);
  }
}
