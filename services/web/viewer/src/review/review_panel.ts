import { hrefOf } from "../address.js";
import { ApiClient, isAuthError } from "../api.js";
import { ChangeDetector, h, setAttribute, setChildren, setShown, setText } from "../dom.js";
import { errorSentence, formatClock } from "../format.js";
import { iconButton } from "../icons.js";
import type { Kill } from "../match/event_index.js";
import { currentToken } from "../token.js";
import { findKill, formatKillId, type KillId } from "../watch/kill_id.js";
import { killLabel } from "../watch/labels.js";
import type { Scenery } from "../watch/scenery.js";
import type { StatusLine } from "../watch/status_line.js";
import type { WatchSession } from "../watch/watch_session.js";
import { type Finding, only, type Report } from "./findings.js";
import { KillReview } from "./kill_review.js";
import { LOOK_BACK_SECONDS } from "./measure.js";
import { findKillBeyond } from "./other_matches.js";
import { Plot } from "./plot.js";

const MEASURING = only("Measuring…");
const NO_SUCH_KILL = only("The link names a kill that is not in this match.");

/** Shows the measurements of one kill, and steps through the killer's others. It gives no verdict. */
export class ReviewPanel {
  readonly element: HTMLElement;

  readonly #review: KillReview;
  readonly #plot: Plot;
  readonly #title = h("h2");
  readonly #position = h("span", { className: "position" });
  readonly #findings = h("dl");
  readonly #notes = h("ul");
  readonly #inputs = { kill: new ChangeDetector(), report: new ChangeDetector() };
  #kill?: Kill;
  #isSearching = false;

  constructor(
    private readonly session: WatchSession,
    scenery: Scenery,
    private readonly status: StatusLine,
    private readonly signal: AbortSignal,
  ) {
    this.#review = new KillReview(session, scenery);
    this.#plot = new Plot(session.playhead, session.match.header.tickRate);
    const close = iconButton("close", "Close the review", () => {
      session.reviewed = undefined;
    });
    const steps = h(
      "nav",
      { ariaLabel: "The player's kills" },
      iconButton("left", "Previous kill", () => void this.step(-1)),
      this.#position,
      iconButton("right", "Next kill", () => void this.step(1)),
      iconButton("again", "Play up to the kill", () => this.#playLeadUp()),
    );
    this.element = h(
      "div",
      {},
      h("header", {}, this.#title, close),
      h("div", { className: "report" }, steps, this.#plot.element, this.#findings, this.#notes),
    );
  }

  update(id: KillId): void {
    const { eventIndex, roster, match } = this.session;
    const kill = findKill(id, eventIndex);
    this.#kill = kill;
    if (this.#inputs.kill.changed(kill, roster)) this.#showKill(kill);
    const outcome = kill && this.#review.outcomeOf(kill);
    const report = outcome ?? (kill || !match.metadata.indexLoaded ? MEASURING : NO_SUCH_KILL);
    if (this.#inputs.report.changed(report)) this.#showReport(report);
    const readings = outcome?.readings ?? [];
    const hasPlot = readings.some(({ aimError, sight }) => (aimError ?? sight) !== undefined);
    // It keeps its place while the next kill is measured, so that the panel does not jump.
    setShown(this.#plot.element, hasPlot || report === MEASURING);
    if (hasPlot) this.#plot.update(readings);
    setAttribute(this.element, "aria-busy", report === MEASURING);
  }

  /** Goes to the player's previous or next kill, which may be in another match. */
  async step(direction: 1 | -1): Promise<void> {
    const { reviewed, eventIndex } = this.session;
    const kill = reviewed && findKill(reviewed, eventIndex);
    if (!kill || this.#isSearching) return;
    const kills = this.#killsBeside(kill);
    const index = kills.indexOf(kill) + direction;
    if (index >= 0 && index < kills.length) {
      this.session.review(kills[index]);
      return;
    }
    this.#isSearching = true;
    try {
      await this.#stepOutOfMatch(kill, direction);
    } catch (error) {
      const reason = isAuthError(error)
        ? "That needs a token that may list them."
        : errorSentence(error);
      this.status.showMessage(`The player's other matches cannot be searched. ${reason}`);
    }
    this.#isSearching = false;
  }

  async #stepOutOfMatch(kill: Kill, direction: 1 | -1): Promise<void> {
    const { matchAddress, roster, view } = this.session;
    const { match, schema } = matchAddress;
    const player = playerOf(kill);
    const client = new ApiClient(currentToken(), this.signal);
    const found = match && (await findKillBeyond(match, player, direction, client));
    if (this.signal.aborted || !this.session.reviewed) return;
    if (!found) {
      const { name } = roster.atEvent(player, kill.tick);
      const which = direction === 1 ? "later" : "earlier";
      this.status.showMessage(`${name} has no ${which} kill${match ? "" : " in this recording"}.`);
      return;
    }
    // A floor and a camera's place belong to one map.
    const kept = { ...view.address, floor: undefined, camera: undefined, schema };
    location.hash = hrefOf({
      ...kept,
      match: found.match,
      kill: formatKillId(found.kill),
      follow: player,
    });
  }

  /** Returns the player's kills in this match, with this one among them even if it is their death. */
  #killsBeside(kill: Kill): Kill[] {
    const player = playerOf(kill);
    return this.session.eventIndex.kills.filter((each) => each.killer === player || each === kill);
  }

  #playLeadUp(): void {
    const { session } = this;
    const kill = this.#kill;
    if (!kill) return;
    const clip = session.killCam(kill);
    const lookBack = Math.round(LOOK_BACK_SECONDS * session.match.header.tickRate);
    const from = Math.max(clip.ticks.from, kill.tick - lookBack);
    session.playClip({ ...clip, ticks: { from, to: kill.tick } });
  }

  #showKill(kill: Kill | undefined): void {
    const { session } = this;
    setChildren(this.#title, ...(kill ? killLabel(session.roster, kill) : ["Review"]));
    setText(this.#position, kill ? this.#positionOf(kill) : "");
  }

  #positionOf(kill: Kill): string {
    const time = formatClock(this.session.secondsAt(kill.tick));
    const kills = this.#killsBeside(kill);
    return kill.killer ? `Kill ${kills.indexOf(kill) + 1} of ${kills.length} · ${time}` : time;
  }

  #showReport({ findings, notes }: Report): void {
    setChildren(this.#findings, ...findings.map(findingRow));
    setChildren(this.#notes, ...notes.map((note) => h("li", {}, note)));
  }
}

function playerOf({ killer, victim }: Kill): string {
  return killer || victim;
}

function findingRow({ label, value, detail }: Finding): HTMLElement {
  return h(
    "div",
    {},
    h("dt", {}, label),
    h("dd", { className: "value" }, value),
    detail !== "" && h("dd", { className: "detail" }, detail),
  );
}
