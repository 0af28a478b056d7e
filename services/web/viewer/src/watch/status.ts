import { h, setShown, setText } from "../dom.js";
import { sentence } from "../format.js";
import type { Viewing } from "./viewing.js";

/** A shorter wait is not worth a flicker. */
const PATIENCE_MS = 300;
const NEWS_MS = 3000;

/** One line over the picture, for whatever keeps it from being the whole truth. */
export class Status {
  readonly element = h("p", { className: "status", role: "alert", hidden: true });

  #loadingSince?: number;
  #news = { text: "", until: 0 };

  constructor(private readonly viewing: Viewing) {}

  /** Says something for a moment. */
  tell(text: string): void {
    this.#news = { text, until: performance.now() + NEWS_MS };
  }

  update(): void {
    const now = performance.now();
    this.#loadingSince =
      this.viewing.obstacle === "loading" ? (this.#loadingSince ?? now) : undefined;
    const text = now < this.#news.until ? this.#news.text : this.#state(now);
    setText(this.element, text);
    setShown(this.element, text !== "");
  }

  #state(now: number): string {
    const { match, obstacle, playhead, cast } = this.viewing;
    const { state, ticks, gaps } = match.facts;
    if (obstacle instanceof Error) return `This part cannot be shown. ${sentence(obstacle)}`;
    if (match.trouble) return sentence(match.trouble);
    if (!ticks)
      return state === "live" ? "Waiting for the match to begin…" : "Nothing was recorded.";
    if (now - (this.#loadingSince ?? now) > PATIENCE_MS) return "Loading…";
    if (gaps.some(({ from, to }) => playhead.tick >= from && playhead.tick <= to)) {
      return "This part of the match was lost while it was being recorded.";
    }
    if (state === "abandoned" && playhead.tick >= ticks.to)
      return "The recording was abandoned here.";
    if (cast.hasPositions) return "";
    return "There is nothing to draw, because no field has the role position.x.";
  }
}
