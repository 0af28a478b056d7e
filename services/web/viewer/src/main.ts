// The viewer's entry point. It shows the page that the URL's fragment names.

import "./styles/viewer.css";

import { hrefOf, type ListFilters, parseAddress, takeTokenFromAddress } from "./address.js";
import { ApiClient, ApiError, isAuthError } from "./api.js";
import { h, setChildren } from "./dom.js";
import { addressOfFile, fileButton, listenForDrops } from "./files.js";
import { FileMatch } from "./match/file_match.js";
import type { Match } from "./match/match.js";
import { RemoteMatch } from "./match/remote_match.js";
import type { ListPage } from "./pages/list_page.js";
import {
  deadLinkNotice,
  failureNotice,
  fileFailureNotice,
  loadingNotice,
  notice,
} from "./pages/notices.js";
import { topBar } from "./pages/top_bar.js";
import { WatchPage } from "./pages/watch_page.js";
import { currentToken, forgetToken, saveToken } from "./token.js";

/** Aborted when the user leaves the current page. */
let pageAbort = new AbortController();
let watchPage: WatchPage | undefined;
/** Kept after the user leaves it, so that going back finds the list as it was. */
let listPage: ListPage | undefined;
/** Every local file that this tab has opened, keyed by its URL fragment. */
const openedFiles = new Map<string, File>();

function route(): void {
  const token = takeTokenFromAddress();
  if (token !== undefined) saveToken(token);
  const address = parseAddress(location.hash);
  if (token === undefined && watchPage?.shows(address)) {
    watchPage.goTo(address);
    return;
  }
  const { match, link, file } = address;
  const name = match ?? (link ? "Shared moment" : file);
  document.title = [name, "Reel"].filter(Boolean).join(" · ");
  if (match) void watchRemote(match);
  else if (link) void watchLink(link);
  else if (file) void watchFile(file, address.stamp);
  else void showList(address);
}

/** Cancels the current page's work, and returns the abort signal for the next page. */
function leavePage(): AbortSignal {
  watchPage = undefined;
  pageAbort.abort();
  pageAbort = new AbortController();
  return pageAbort.signal;
}

/** The list's code is loaded on demand, since someone who follows a link to a match needs none. */
async function showList(filters: ListFilters): Promise<void> {
  const signal = leavePage();
  const token = currentToken();
  if (!listPage?.shows(filters, token)) {
    showPage(loadingNotice());
    const module = await import("./pages/list_page.js").catch(() => undefined);
    if (signal.aborted) return;
    if (!module) {
      // A browser remembers that an import failed, until the page is loaded again.
      showPage(failureNotice("the service cannot be reached", () => location.reload()));
      return;
    }
    listPage = new module.ListPage(filters, token, route);
  }
  showPage(listPage.element);
  listPage.enter(signal);
}

/**
 * If the token is refused, at the start or later, this retries without it in case the match is
 * public.
 */
async function watchRemote(id: string): Promise<void> {
  const token = currentToken();
  const watchWith = (token?: string, message?: string) =>
    watch((client) => RemoteMatch.open(id, client), token, message);
  let failure = await watchWith(token);
  if (token && isAuthError(failure)) {
    const asPublic = await watchWith(undefined, "The token was refused. This is the public view.");
    if (!isAuthError(asPublic)) failure = asPublic;
  }
  if (failure !== undefined) showPage(failureNotice(failure, route));
}

/** The service does not say whether a link that it refuses has ever existed. */
async function watchLink(id: string): Promise<void> {
  const failure = await watch((client) => RemoteMatch.open(id, client), undefined);
  if (failure === undefined) return;
  const isGone = isAuthError(failure) || (failure instanceof ApiError && failure.status === 404);
  showPage(isGone ? deadLinkNotice() : failureNotice(failure, route));
}

async function watchFile(name: string, stamp: string | undefined): Promise<void> {
  const file = openedFiles.get(hrefOf({ file: name, stamp }));
  if (!file) {
    leavePage();
    const request = h("p", {}, `${name} was never uploaded, so drop it here to play it.`);
    showPage(notice("Open the file again", request));
    return;
  }
  const failure = await watch(() => FileMatch.open(file), currentToken());
  if (failure !== undefined) showPage(fileFailureNotice(name, failure));
}

/**
 * Shows a match until it fails, and returns the error. Returns undefined if the user leaves
 * first.
 */
async function watch(
  open: (client: ApiClient) => Promise<Match>,
  token: string | undefined,
  message?: string,
) {
  const signal = leavePage();
  const client = new ApiClient(token, signal);
  showPage(loadingNotice());
  try {
    const match = await open(client);
    signal.throwIfAborted();
    const address = parseAddress(location.hash);
    watchPage = new WatchPage(match, address, signal, message);
    if (address.schema) void watchPage.useNamesOf(address.schema, client);
    setChildren(document.body, watchPage.element);
    await watchPage.play();
    return undefined;
  } catch (error) {
    if (signal.aborted) return undefined;
    leavePage();
    return error;
  }
}

function showPage(content: HTMLElement): void {
  const onclick = () => {
    forgetToken();
    route();
  };
  const forget = currentToken() && h("button", { className: "button", onclick }, "Forget token");
  const actions = h("span", { className: "actions" }, forget, fileButton(openFile));
  setChildren(
    document.body,
    h("div", { className: "page" }, topBar(actions), h("main", {}, content)),
  );
}

/** If the URL already names this file, as it does after a reload, playback keeps its position. */
function openFile(file: File): void {
  const href = hrefOf(addressOfFile(file));
  openedFiles.set(href, file);
  leavePage();
  const current = parseAddress(location.hash);
  if (
    href !==
    hrefOf({ match: current.match, link: current.link, file: current.file, stamp: current.stamp })
  ) {
    history.pushState(null, "", href);
  }
  route();
}

// Otherwise the browser would restore the scroll position before the list is back on the page.
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
listenForDrops(openFile);
route();
