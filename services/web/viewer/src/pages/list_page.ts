import { replaceAddress } from "../address.js";
import { Client, type Listing, wantsToken } from "../api.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { pause } from "../sleep.js";
import { MatchTable } from "./match_table.js";
import { failureNotice, loadingNotice, notice } from "./notices.js";

const PAGE_SIZE = 50;
const TYPING_MS = 150;
const REFRESH_MS = 5000;

/** The service's matches, newest first. */
export class ListPage {
  readonly element: HTMLElement;

  readonly #search: HTMLInputElement;
  readonly #results = h("div", { className: "results" }, loadingNotice());
  readonly #table = new MatchTable(() => this.#showMore());
  #request = new AbortController();
  #pageCount = 1;
  #scrollY = 0;

  /** `reopen` is for when the user has given another token. */
  constructor(
    search: string,
    readonly token: string | undefined,
    private readonly reopen: () => void,
  ) {
    const hint = "Search by player, map or game";
    this.#search = h("input", {
      type: "search",
      value: search,
      placeholder: hint,
      ariaLabel: hint,
    });
    this.#search.oninput = () => {
      replaceAddress({ search: this.search });
      this.#pageCount = 1;
      void this.#keepFresh(TYPING_MS);
    };
    const head = h(
      "div",
      { className: "head" },
      h("h1", {}, "Matches"),
      h("label", {}, icon("search"), this.#search),
    );
    this.element = h("div", { className: "list" }, head, this.#results);
  }

  get search(): string {
    return this.#search.value;
  }

  /** Call it each time that the element has been put on the page. The signal ends that visit. */
  enter(signal: AbortSignal): void {
    scrollTo(0, this.#scrollY);
    signal.addEventListener("abort", () => {
      this.#scrollY = scrollY;
      this.#request.abort();
    });
    void this.#keepFresh(0);
  }

  #showMore(): void {
    this.#pageCount++;
    void this.#keepFresh(0);
  }

  /** Loads all the pages that are on show, again and again, until another call takes over. */
  async #keepFresh(delayMs: number): Promise<void> {
    this.#request.abort();
    this.#request = new AbortController();
    const client = new Client(this.token, this.#request.signal);
    await pause(delayMs, client.signal);
    for (let isFirst = true; ; isFirst = false) {
      try {
        client.signal.throwIfAborted();
        if (isFirst || !document.hidden) await this.#load(client);
      } catch (error) {
        if (client.signal.aborted) return;
        this.#showFailure(error);
        if (wantsToken(error)) return;
      }
      await pause(REFRESH_MS, client.signal);
    }
  }

  async #load(client: Client): Promise<void> {
    const search = this.search.trim();
    const query = new URLSearchParams({ page_size: String(PAGE_SIZE) });
    if (search) query.set("search", search);
    const pages = await client.getPages<Listing>(`v1/matches?${query.toString()}`, this.#pageCount);
    this.#table.show(pages);
    if (pages.items.length === 0) fill(this.#results, emptyNotice(search));
    else if (!this.#showsTable) fill(this.#results, this.#table.element);
  }

  /** Rows are kept through an outage, and with them the user's place. */
  #showFailure(error: unknown): void {
    if (this.#showsTable && !wantsToken(error)) this.#table.showStale(error);
    else fill(this.#results, failureNotice(error, this.reopen));
  }

  get #showsTable(): boolean {
    return this.#results.contains(this.#table.element);
  }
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
