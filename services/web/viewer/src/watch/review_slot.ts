import { ChangeDetector, h, setShown } from "../dom.js";
import { errorSentence } from "../format.js";
import type { Kill } from "../match/event_index.js";
import type { ReviewPanel } from "../review/review_panel.js";
import { isKill } from "./clips.js";
import type { Scenery } from "./scenery.js";
import type { StatusLine } from "./status_line.js";
import type { WatchSession } from "./watch_session.js";

/** The place of the reviewer's panel, whose code is loaded when a kill is first reviewed. */
export class ReviewSlot {
  readonly element = h("section", { className: "review", ariaLabel: "Review", hidden: true });

  readonly #clip = new ChangeDetector();
  #panel?: ReviewPanel;
  #isLoading = false;

  constructor(
    private readonly session: WatchSession,
    private readonly scenery: Scenery,
    private readonly status: StatusLine,
    private readonly signal: AbortSignal,
  ) {}

  toggle(): void {
    const { session } = this;
    if (session.reviewed) {
      session.reviewed = undefined;
      return;
    }
    const kill = this.#killToReview();
    if (kill) session.review(kill);
    else this.status.showMessage("There is no kill to review.");
  }

  /** Reviews the same player's previous or next kill, in whichever match that is. */
  step(direction: 1 | -1): void {
    void this.#panel?.step(direction);
  }

  update(): void {
    const { session } = this;
    // An open panel follows the kill cams that the user chooses from the timeline or the feed.
    const subject = session.clip?.subject;
    if (this.#clip.changed(subject) && session.reviewed && isKill(subject)) {
      session.reviewed = subject;
    }
    setShown(this.element, session.reviewed !== undefined);
    if (!session.reviewed) return;
    if (this.#panel) this.#panel.update(session.reviewed);
    else if (!this.#isLoading) void this.#load();
  }

  /** Prefers the kill cam that is playing, and then the followed player's nearest kill. */
  #killToReview(): Kill | undefined {
    const { clipSubject, eventIndex, followed, playhead } = this.session;
    if (isKill(clipSubject)) return clipSubject;
    const theirs = eventIndex.kills.filter(({ killer }) => killer === followed);
    const candidates = theirs.length > 0 ? theirs : [...eventIndex.kills];
    const ticksTo = ({ tick }: Kill) => Math.abs(tick - playhead.tick);
    return candidates.sort((a, b) => ticksTo(a) - ticksTo(b)).at(0);
  }

  async #load(): Promise<void> {
    const { session, scenery, status, signal } = this;
    this.#isLoading = true;
    try {
      const { ReviewPanel } = await import("../review/review_panel.js");
      this.#panel = new ReviewPanel(session, scenery, status, signal);
      this.element.append(this.#panel.element);
    } catch (error) {
      session.reviewed = undefined;
      status.showMessage(`The kill cannot be reviewed. ${errorSentence(error)}`);
    }
    this.#isLoading = false;
  }
}
