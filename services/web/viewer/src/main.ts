// Chooses the page that the address names.

import "./styles/viewer.css";

import { homeOf, hrefOf, parseAddress, takeTokenFromAddress } from "./address.js";
import { Client, wantsToken } from "./api.js";
import { fill, h } from "./dom.js";
import { addressOfFile, fileButton, listenForDrops } from "./files.js";
import { FileMatch } from "./match/file_match.js";
import type { Match } from "./match/match.js";
import { ServedMatch } from "./match/remote_match.js";
import { bar } from "./pages/top_bar.js";
import { ListPage } from "./pages/list_page.js";
import { failureNotice, fileFailureNotice, loadingNotice, notice } from "./pages/notices.js";
import { WatchPage } from "./pages/watch_page.js";
import { currentToken, forgetToken, keepToken } from "./token.js";

let visit = new AbortController();
let watching: WatchPage | undefined;
/** It outlasts its visit, so that going back finds it as it was left. */
let list: ListPage | undefined;
/** All that this page has opened, by their addresses. */
const files = new Map<string, File>();

function route(): void {
  const token = takeTokenFromAddress();
  if (token !== undefined) keepToken(token);
  const address = parseAddress(location.hash);
  if (token === undefined && watching?.shows(address)) {
    watching.goTo(address);
    return;
  }
  const { match, file, search = "" } = address;
  document.title = [match ?? file, "Reel"].filter(Boolean).join(" · ");
  if (match) void watchServed(match);
  else if (file) void watchFile(file, address.stamp);
  else showList(search);
}

/** Stops all that the page was doing, and gives the signal for the next. */
function leave(): AbortSignal {
  watching = undefined;
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

function showList(search: string): void {
  const signal = leave();
  const token = currentToken();
  if (list?.search !== search || list.token !== token) list = new ListPage(search, token, route);
  showPage(list.element);
  list.enter(signal);
}

/** A token that is refused, at the start or later, should not shut anyone out of a public match. */
async function watchServed(id: string): Promise<void> {
  const token = currentToken();
  const watchWith = (token?: string, news?: string) =>
    watch((signal) => ServedMatch.open(id, new Client(token, signal)), news);
  let failure = await watchWith(token);
  if (token && wantsToken(failure)) {
    const asPublic = await watchWith(undefined, "The token was refused. This is the public view.");
    if (!wantsToken(asPublic)) failure = asPublic;
  }
  if (failure !== undefined) showPage(failureNotice(failure, route));
}

async function watchFile(name: string, stamp: string | undefined): Promise<void> {
  const file = files.get(hrefOf({ file: name, stamp }));
  if (!file) {
    leave();
    const request = h("p", {}, `${name} was never uploaded, so drop it here to play it.`);
    showPage(notice("Open the file again", request));
    return;
  }
  const failure = await watch(() => FileMatch.open(file));
  if (failure !== undefined) showPage(fileFailureNotice(name, failure));
}

/** Shows a match until it fails, and gives the reason. If the user leaves first, it gives none. */
async function watch(open: (signal: AbortSignal) => Promise<Match>, news?: string) {
  const signal = leave();
  showPage(loadingNotice());
  try {
    const match = await open(signal);
    signal.throwIfAborted();
    watching = new WatchPage(match, parseAddress(location.hash), signal, news);
    fill(document.body, watching.element);
    await watching.play();
    return undefined;
  } catch (error) {
    if (signal.aborted) return undefined;
    leave();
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
  fill(document.body, h("div", { className: "page" }, bar(actions), h("main", {}, content)));
}

/** The file that the address already names keeps its place, as when it is asked for again. */
function openFile(file: File): void {
  const href = hrefOf(addressOfFile(file));
  files.set(href, file);
  leave();
  if (href !== hrefOf(homeOf(parseAddress(location.hash)))) history.pushState(null, "", href);
  route();
}

// The browser would scroll before the page that it is returning to has been put back.
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
listenForDrops(openFile);
route();
