import { hrefOf } from "../address.js";
import type { MatchSummary, Pages } from "../api.js";
import { ChangeDetector, h, setChildren, setShown, setText } from "../dom.js";
import { errorSentence, formatBytes, formatClock, formatDateTime } from "../format.js";

const TITLES = ["Match", "Game", "Map", "Played (UTC)", "Length", "Size"];

/** The table of matches. Rows are updated in place, so that a refresh does not take the focus. */
export class MatchTable {
  readonly element: HTMLElement;

  readonly #list = h("ul", { ariaLabel: "Matches" });
  readonly #more: HTMLElement;
  readonly #stale = h("p", { className: "stale", role: "alert", hidden: true });
  readonly #order = new ChangeDetector();
  #rows = new Map<string, Row>();

  constructor(showMore: () => void) {
    const titles = TITLES.map((title) => h("span", {}, title));
    const head = h("div", { className: "titles", ariaHidden: "true" }, ...titles);
    this.#more = h("button", { className: "button more", onclick: showMore }, "Show more");
    this.element = h("div", {}, head, this.#list, this.#more, this.#stale);
  }

  show({ items, hasMore }: Pages<MatchSummary>): void {
    const known = this.#rows;
    this.#rows = new Map();
    for (const summary of items) {
      const row = known.get(summary.match) ?? new Row(summary.match);
      row.show(summary);
      this.#rows.set(summary.match, row);
    }
    const elements = Array.from(this.#rows.values(), ({ element }) => element);
    if (this.#order.changed(...elements)) {
      const focused = this.#list.querySelector<HTMLElement>(":focus");
      setChildren(this.#list, ...elements);
      focused?.focus({ preventScroll: true });
    }
    setShown(this.#more, hasMore);
    setShown(this.#stale, false);
  }

  /** Explains why the rows may be out of date. The next call of `show` hides the message. */
  showStale(error: unknown): void {
    setText(this.#stale, `${errorSentence(error)} Trying again…`);
    setShown(this.#stale, true);
  }
}

class Row {
  readonly element: HTMLElement;
  readonly #link: HTMLElement;
  readonly #inputs = new ChangeDetector();

  constructor(match: string) {
    this.#link = h("a", { href: hrefOf({ match }) });
    this.element = h("li", {}, this.#link);
  }

  show(summary: MatchSummary): void {
    if (!this.#inputs.changed(JSON.stringify(summary))) return;
    const { match, state, played_ms: played } = summary;
    const seconds = ((summary.last_tick ?? 0) - (summary.first_tick ?? 0)) / summary.tick_rate;
    const cell = (className: string, text: string) => h("span", { className }, text);
    const badge = state !== "complete" && cell(`badge ${state}`, state);
    const localTime = `${formatDateTime(played)} in your time zone`;
    setChildren(
      this.#link,
      h("span", { className: "match" }, h("bdi", {}, match), " ", badge),
      cell("game", summary.game),
      cell("map", summary.map),
      h("span", { className: "played", title: localTime }, formatUtc(played)),
      cell("length", formatClock(seconds)),
      cell("size", formatBytes(summary.bytes)),
    );
  }
}

/** Formats a time as the filters `since` and `until` read it, such as 2026-03-01 18:30. */
function formatUtc(ms: number): string {
  const date = new Date(ms);
  // A game gives its own time, which may be too far off for a `Date`.
  if (Number.isNaN(date.getTime())) return "";
  return date.toISOString().replace(/T(\d+:\d+).*/, " $1");
}
