import { hrefOf } from "../address.js";
import type { Listing, Pages } from "../api.js";
import { Changes, fill, h, setShown, setText } from "../dom.js";
import { byteSize, clock, dateAndTime, sentence } from "../format.js";

const TITLES = ["Match", "Game", "Map", "Started", "Length", "Size"];

/** Rows of matches. Each is kept and changed in place, so that a refresh takes no one's focus. */
export class MatchTable {
  readonly element: HTMLElement;

  readonly #list = h("ul", { ariaLabel: "Matches" });
  readonly #more: HTMLElement;
  readonly #stale = h("p", { className: "stale", role: "alert", hidden: true });
  readonly #order = new Changes();
  #rows = new Map<string, Row>();

  constructor(showMore: () => void) {
    const titles = TITLES.map((title) => h("span", {}, title));
    const head = h("div", { className: "titles", ariaHidden: "true" }, ...titles);
    this.#more = h("button", { className: "button more", onclick: showMore }, "Show more");
    this.element = h("div", {}, head, this.#list, this.#more, this.#stale);
  }

  show({ items, hasMore }: Pages<Listing>): void {
    const known = this.#rows;
    this.#rows = new Map();
    for (const listing of items) {
      const row = known.get(listing.match) ?? new Row(listing.match);
      row.show(listing);
      this.#rows.set(listing.match, row);
    }
    const elements = Array.from(this.#rows.values(), ({ element }) => element);
    if (this.#order.in(...elements)) {
      const focused = this.#list.querySelector<HTMLElement>(":focus");
      fill(this.#list, ...elements);
      focused?.focus({ preventScroll: true });
    }
    setShown(this.#more, hasMore);
    setShown(this.#stale, false);
  }

  /** Says why the rows may be out of date, until they are next shown. */
  showStale(error: unknown): void {
    setText(this.#stale, `${sentence(error)} Trying again…`);
    setShown(this.#stale, true);
  }
}

class Row {
  readonly element: HTMLElement;
  readonly #link: HTMLElement;
  readonly #changes = new Changes();

  constructor(match: string) {
    this.#link = h("a", { href: hrefOf({ match }) });
    this.element = h("li", {}, this.#link);
  }

  show(listing: Listing): void {
    if (!this.#changes.in(JSON.stringify(listing))) return;
    const { match, state, start_ms: start } = listing;
    const seconds = ((listing.last_tick ?? 0) - (listing.first_tick ?? 0)) / listing.tick_rate;
    const cell = (className: string, text: string) => h("span", { className }, text);
    const badge = state !== "complete" && cell(`badge ${state}`, state);
    fill(
      this.#link,
      h("span", { className: "match" }, h("bdi", {}, match), " ", badge),
      cell("game", listing.game),
      cell("map", listing.map),
      cell("started", start ? dateAndTime(start) : ""),
      cell("length", clock(seconds)),
      cell("size", byteSize(listing.bytes)),
    );
  }
}
