import { h, setShown, setText } from "../dom.js";
import { sentence } from "../format.js";
import { absenceNote } from "./missing_players.js";
import type { Viewing } from "./watch_session.js";

/** A shorter wait is not worth a flicker. */
const QUIET_WAIT_MS = 300;
const NEWS_MS = 4000;
const ENDED = "The match has ended.";

/** One line by the picture, for whatever keeps it from being the whole truth. */
export class Status {
  readonly element = h("p", { className: "status", role: "alert", hidden: true });

  #loadingSince?: number;
  #news = { text: "", until: 0 };
  readonly #openedUnfinished: boolean;
  #sawEnd = false;

  constructor(private readonly viewing: Viewing) {
    this.#openedUnfinished = viewing.match.facts.state !== "complete";
  }

  /** Says something for a moment. */
  tell(text: string): void {
    this.#news = { text, until: performance.now() + NEWS_MS };
  }

  update(): void {
    const { obstacle, match } = this.viewing;
    const now = performance.now();
    this.#loadingSince = obstacle === "loading" ? (this.#loadingSince ?? now) : undefined;
    if (this.#openedUnfinished && !this.#sawEnd && match.facts.state === "complete") {
      this.#sawEnd = true;
      this.tell(ENDED);
    }
    const news = now < this.#news.until ? this.#news.text : undefined;
    const text = news ?? this.#aboutLoading(now) ?? this.#aboutRecording() ?? this.#aboutPlayers();
    setText(this.element, text ?? "");
    setShown(this.element, text !== undefined);
  }

  #aboutLoading(now: number): string | undefined {
    const { match, obstacle, unmet, playhead } = this.viewing;
    const { state, ticks } = match.facts;
    if (obstacle instanceof Error) return `This part cannot be shown. ${sentence(obstacle)}`;
    if (match.trouble) return sentence(match.trouble);
    if (!ticks && state === "complete") return "Nothing was recorded.";
    if (unmet) return unmet.problem;
    if (!ticks) return "Waiting for the match to begin…";
    if (playhead.stalled) return "Waiting for more of the match…";
    return now - (this.#loadingSince ?? now) > QUIET_WAIT_MS ? "Loading…" : undefined;
  }

  #aboutRecording(): string | undefined {
    const { match, playhead, cast } = this.viewing;
    const { state, gaps } = match.facts;
    if (gaps.some(({ from, to }) => playhead.tick >= from && playhead.tick <= to)) {
      return "This part of the match was lost while it was being recorded.";
    }
    const isAtEnd = playhead.tick >= playhead.range.to;
    if (isAtEnd && state === "abandoned") return "The recording was abandoned here.";
    if (isAtEnd && this.#sawEnd) return ENDED;
    if (cast.hasPositions) return undefined;
    return "There is nothing to draw, because no field has the role position.x.";
  }

  #aboutPlayers(): string | undefined {
    const { cast, sample } = this.viewing;
    const sharers = sample && cast.sharersOfAnIdIn(sample.frame);
    if (!sharers) return absenceNote(this.viewing);
    const [one, other] = sharers;
    return `${one.name} and ${other.name} have the same id, so they count as one player.`;
  }
}
