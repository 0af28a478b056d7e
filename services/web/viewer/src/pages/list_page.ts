import { hrefOf, replaceAddress } from "../address.js";
import { getPage, type Listing, type Page } from "../api.js";
import { fill, h } from "../dom.js";
import { byteSize, clock, dateAndTime } from "../format.js";
import { icon } from "../icons.js";
import { pause } from "../pause.js";
import { bar } from "./bar.js";
import { failureNotice, loadingNotice, notice } from "./notices.js";

const PAGE_SIZE = 50;
const TYPING_MS = 150;
const REFRESH_MS = 5000;

/** The service's matches, newest first. */
export class ListPage {
  readonly element: HTMLElement;

  readonly #search: HTMLInputElement;
  readonly #results = h("div", { className: "results" }, loadingNotice());
  #request = new AbortController();

  constructor(search: string, fileButton: HTMLElement, signal: AbortSignal) {
    const hint = "Search by player, map or game";
    this.#search = h("input", {
      type: "search",
      value: search,
      placeholder: hint,
      ariaLabel: hint,
    });
    this.#search.oninput = () => {
      replaceAddress({ search: this.#search.value });
      void this.#load(TYPING_MS);
    };
    const head = h(
      "div",
      { className: "head" },
      h("h1", {}, "Matches"),
      h("label", {}, icon("search"), this.#search),
    );
    this.element = h(
      "div",
      { className: "page" },
      bar(fileButton),
      h("main", { className: "list" }, head, this.#results),
    );
    signal.addEventListener("abort", () => this.#request.abort());
    void this.#load(0);
  }

  /** Shows the first page and keeps it fresh, until another request takes over. */
  async #load(delayMs: number): Promise<void> {
    const signal = this.#takeOver();
    const query = new URLSearchParams({ page_size: String(PAGE_SIZE) });
    if (this.#search.value.trim()) query.set("search", this.#search.value.trim());
    await this.#attempt(signal, async () => {
      let shown = "";
      await pause(delayMs, signal);
      while (!signal.aborted) {
        const wanted = !document.hidden && !this.#results.matches(":focus-within");
        if (wanted || shown === "") {
          const page = await nextMatches(`v1/matches?${query.toString()}`, signal);
          if (JSON.stringify(page) !== shown) this.#show(page);
          shown = JSON.stringify(page);
        }
        await pause(REFRESH_MS, signal);
      }
    });
  }

  async #loadMore(shown: readonly Listing[], url: string): Promise<void> {
    const signal = this.#takeOver();
    await this.#attempt(signal, async () => {
      const { items, next } = await nextMatches(url, signal);
      this.#show({ items: [...shown, ...items], next });
    });
  }

  #takeOver(): AbortSignal {
    this.#request.abort();
    return (this.#request = new AbortController()).signal;
  }

  async #attempt(signal: AbortSignal, request: () => Promise<void>): Promise<void> {
    try {
      await request();
    } catch (error) {
      if (!signal.aborted)
        fill(
          this.#results,
          failureNotice(error, () => void this.#load(0)),
        );
    }
  }

  #show({ items, next }: Page<Listing>): void {
    if (items.length === 0) {
      fill(this.#results, emptyNotice(this.#search.value.trim()));
      return;
    }
    const titles = ["Match", "Game", "Map", "Started", "Length", "Size"];
    fill(
      this.#results,
      h(
        "div",
        { className: "titles", ariaHidden: "true" },
        ...titles.map((title) => h("span", {}, title)),
      ),
      h("ul", { ariaLabel: "Matches" }, ...items.map(row)),
      next !== undefined &&
        h(
          "button",
          { className: "button", onclick: () => void this.#loadMore(items, next) },
          "Show more",
        ),
    );
  }
}

/** A search may come back with an empty page that is not the last. */
async function nextMatches(url: string, signal: AbortSignal): Promise<Page<Listing>> {
  let page = await getPage<Listing>(url, signal);
  while (page.items.length === 0 && page.next) page = await getPage(page.next, signal);
  return page;
}

function row(listing: Listing): HTMLElement {
  const { match, state, start_ms: start } = listing;
  const seconds = ((listing.last_tick ?? 0) - (listing.first_tick ?? 0)) / listing.tick_rate;
  const cell = (className: string, text: string) => h("span", { className }, text);
  const badge = state !== "complete" && cell(`badge ${state}`, state);
  return h(
    "li",
    {},
    h(
      "a",
      { href: hrefOf({ match }) },
      h("span", { className: "match" }, h("bdi", {}, match), " ", badge),
      cell("game", listing.game),
      cell("map", listing.map),
      cell("started", start ? dateAndTime(start) : ""),
      cell("length", clock(seconds)),
      cell("size", byteSize(listing.bytes)),
    ),
  );
}

function emptyNotice(search: string): HTMLElement {
  if (search)
    return notice(
      "Nothing found",
      h("p", {}, `No match has “${search}” in its id, game, map or players.`),
    );
  const command = h("code", {}, "reel import");
  return notice(
    "No matches yet",
    h(
      "p",
      {},
      "Record one from a game, or with ",
      command,
      ". Or drop a .reel file here to play it.",
    ),
  );
}
