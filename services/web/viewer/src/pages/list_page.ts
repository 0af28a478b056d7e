import { type ListFilters, replaceAddress } from "../address.js";
import { ApiClient, ApiError, isAuthError, type MatchSummary } from "../api.js";
import { h, setChildren } from "../dom.js";
import { errorSentence } from "../format.js";
import { icon } from "../icons.js";
import { sleep } from "../sleep.js";
import { FilterForm } from "./filter_form.js";
import { queryOf } from "./list_query.js";
import { MatchTable } from "./match_table.js";
import { failureNotice, loadingNotice, notice } from "./notices.js";

const PAGE_SIZE = 50;
const SEARCH_DEBOUNCE_MS = 150;
const REFRESH_MS = 5000;

/** The service's matches, the most recently played first. */
export class ListPage {
  readonly element: HTMLElement;

  readonly #search: HTMLInputElement;
  readonly #form: FilterForm;
  readonly #results = h("div", { className: "results" }, loadingNotice());
  readonly #table = new MatchTable(() => this.#showMore());
  #request = new AbortController();
  /** Those that have been entered. A field may hold other text, which is still being typed. */
  #filters: ListFilters;
  #isShown = false;
  #pageCount = 1;
  #scrollY = 0;

  /** `reopen` is called when the user has entered another token. */
  constructor(
    filters: ListFilters,
    private readonly token: string | undefined,
    private readonly reopen: () => void,
  ) {
    this.#filters = filters;
    const hint = "Search by player, map or game";
    this.#search = h("input", {
      type: "search",
      value: filters.search ?? "",
      placeholder: hint,
      ariaLabel: hint,
    });
    this.#search.oninput = () => this.#applyFilters(SEARCH_DEBOUNCE_MS);
    this.#form = new FilterForm(filters, () => this.#applyFilters(0));
    const head = h(
      "div",
      { className: "head" },
      h("h1", {}, "Matches"),
      h("label", { className: "search" }, icon("search"), this.#search),
      this.#form.toggle,
    );
    this.element = h("div", { className: "list" }, head, this.#form.element, this.#results);
  }

  /** Whether this is the list that `filters` and `token` would give. */
  shows(filters: ListFilters, token: string | undefined): boolean {
    const isSameQuery = queryOf(filters).toString() === queryOf(this.#filters).toString();
    return isSameQuery && token === this.token;
  }

  /** Call this each time the element is put on the page. Abort `signal` when the user leaves. */
  enter(signal: AbortSignal): void {
    this.#isShown = true;
    scrollTo(0, this.#scrollY);
    signal.addEventListener("abort", () => {
      this.#isShown = false;
      this.#scrollY = scrollY;
      this.#request.abort();
    });
    void this.#startRefreshing(0);
  }

  #applyFilters(delayMs: number): void {
    // Taking a field off the page counts as leaving it, and by then the address is another page's.
    if (!this.#isShown) return;
    this.#filters = { search: this.#search.value, ...this.#form.filters };
    replaceAddress(this.#filters);
    this.#pageCount = 1;
    void this.#startRefreshing(delayMs);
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
        if (isAuthError(error) || isBadFilter(error)) return;
      }
      await sleep(REFRESH_MS, client.signal);
    }
  }

  async #load(client: ApiClient): Promise<void> {
    const query = queryOf(this.#filters);
    query.set("page_size", String(PAGE_SIZE));
    const pages = await client.getPages<MatchSummary>(
      `v1/matches?${query.toString()}`,
      this.#pageCount,
    );
    this.#table.show(pages);
    if (pages.items.length === 0) setChildren(this.#results, emptyNotice(this.#filters));
    else if (!this.#showsTable) setChildren(this.#results, this.#table.element);
  }

  /** The rows stay during an outage, so that the user does not lose their place. */
  #showFailure(error: unknown): void {
    if (isBadFilter(error)) setChildren(this.#results, badFilterNotice(error));
    else if (this.#showsTable && !isAuthError(error)) this.#table.showStale(error);
    else setChildren(this.#results, failureNotice(error, this.reopen));
  }

  get #showsTable(): boolean {
    return this.#results.contains(this.#table.element);
  }
}

/** The service judges the filters, so that the page takes all that `reel list` does. */
function isBadFilter(error: unknown): boolean {
  return error instanceof ApiError && error.status === 400;
}

function badFilterNotice(error: unknown): HTMLElement {
  return notice("That filter cannot be used", h("p", { role: "alert" }, errorSentence(error)));
}

function emptyNotice(filters: ListFilters): HTMLElement {
  const search = filters.search?.trim();
  if (queryOf({ ...filters, search: "" }).toString()) {
    const advice = "A player's id, a game, a map and a tag must each match exactly.";
    return notice("Nothing found", h("p", {}, `No match passes every filter. ${advice}`));
  }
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
