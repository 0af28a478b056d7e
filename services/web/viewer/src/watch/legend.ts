import { h, setShown, setText } from "../dom.js";
import { errorSentence } from "../format.js";
import type { Stage } from "./stage.js";
import type { WatchSession } from "./watch_session.js";

/**
 * Labels the parts of the picture that are guessed or shifted in time, so they are not taken as
 * fact.
 */
export class Legend {
  readonly #lag = h("p", { hidden: true });
  readonly #level = h("p", { hidden: true });
  readonly element = h("div", { className: "legend" }, this.#lag, this.#level);

  constructor(
    private readonly session: WatchSession,
    private readonly stage: Stage,
  ) {}

  update(): void {
    const { roster, followed = "", playhead } = this.session;
    const { picture, overview } = this.stage;
    const { name } = roster.at(followed, playhead.tick);
    const outlines = picture === overview ? ". Outlines are the server's positions" : "";
    setText(this.#lag, `As ${name} saw it${outlines}`);
    setShown(this.#lag, picture.showsLag);
    const level = this.#levelText();
    setText(this.#level, level);
    setShown(this.#level, level !== "");
  }

  #levelText(): string {
    const { scenery, picture, overview } = this.stage;
    const { status, guess } = scenery;
    if (status instanceof Error) {
      return `Level guessed, since it did not load. ${errorSentence(status)}`;
    }
    if (guess) return "Level guessed from where players walked";
    // Until the walls are there, the 3D view shows players whom they would hide.
    return status === "loading" && picture !== overview ? "Loading the level…" : "";
  }
}
