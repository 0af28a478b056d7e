import { replaceAddress } from "../address.js";
import { ApiClient, isAuthError, type MatchSummary } from "../api.js";
import { h, setChildren } from "../dom.js";
import { icon } from "../icons.js";
import { sleep } from "../sleep.js";
import { MatchTable } from "./match_table.js";
import { failureNotice, loadingNotice, notice } from "./notices.js";

const PAGE_SIZE = 50;
const SEARCH_DEBOUNCE_MS = 150;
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

  /** `reopen` is called when the user has entered another token. */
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
      void this.#startRefreshing(SEARCH_DEBOUNCE_MS);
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

  /** Call this each time the element is put on the page. Abort `signal` when the user leaves. */
  enter(signal: AbortSignal): void {
    scrollTo(0, this.#scrollY);
    signal.addEventListener("abort", () => {
      this.#scrollY = scrollY;
      this.#request.abort();
    });
    void this.#startRefreshing(0);
  }

  #showMore(): void {
    this.#pageCount++;
    void this.#startRefreshing(0);
  }

  /**
   * After `delayMs`, reloads the visible pages at intervals, until another call replaces this one.
   */
  async #startRefreshing(delayMs: number): Promise<void> {
    this.#request.abort();
    this.#request = new AbortController();
    const client = new ApiClient(this.token, this.#request.signal);
    await sleep(delayMs, client.signal);
    for (let isFirst = true; ; isFirst = false) {
      try {
        client.signal.throwIfAborted();
        if (isFirst || !document.hidden) await this.#load(client);
      } catch (error) {
        if (client.signal.aborted) return;
        this.#showFailure(error);
        if (isAuthError(error)) return;
      }
      await sleep(REFRESH_MS, client.signal);
    }
  }

  async #load(client: ApiClient): Promise<void> {
    const search = this.search.trim();
    const query = new URLSearchParams({ page_size: String(PAGE_SIZE) });
    if (search) query.set("search", search);
    const pages = await client.getPages<MatchSummary>(
      `v1/matches?${query.toString()}`,
      this.#pageCount,
    );
    this.#table.show(pages);
    if (pages.items.length === 0) setChildren(this.#results, emptyNotice(search));
    else if (!this.#showsTable) setChildren(this.#results, this.#table.element);
  }

  /** The rows stay during an outage, so that the user does not lose their place. */
  #showFailure(error: unknown): void {
    if (this.#showsTable && !isAuthError(error)) this.#table.showStale(error);
    else setChildren(this.#results, failureNotice(error, this.reopen));
  }

  get #showsTable(): boolean {
    return this.#results.contains(this.#table.element);
  }
}

function emptyNotice(search: string): HTMLElement {
  if (search) {
    return notice(
      "Nothing found",
      h("p", {}, `No match has “${search}” in its id, game, map or players.`),
    );
  }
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
