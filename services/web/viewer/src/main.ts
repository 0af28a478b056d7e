// Chooses the page that the address names.

import "./styles/viewer.css";

import { type Address, hrefOf, parseAddress, takeTokenFromAddress } from "./address.js";
import { fill, h } from "./dom.js";
import { fileButton, listenForDrops } from "./files.js";
import { FileMatch } from "./match/file_match.js";
import type { Match } from "./match/match.js";
import { ServedMatch } from "./match/served_match.js";
import { bar } from "./pages/bar.js";
import { ListPage } from "./pages/list_page.js";
import { failureNotice, fileFailureNotice, loadingNotice, notice } from "./pages/notices.js";
import { WatchPage } from "./pages/watch_page.js";
import { keepToken } from "./token.js";

let visit = new AbortController();
let watching: WatchPage | undefined;
let lastFile: File | undefined;

function route(): void {
  const token = takeTokenFromAddress();
  if (token !== undefined) keepToken(token);
  const address = parseAddress(location.hash);
  const { match, file } = address;
  const current = watching?.address;
  if (watching && token === undefined && current?.match === match && current?.file === file) {
    watching.goTo(address);
    return;
  }

  const signal = leave();
  document.title = [match ?? file, "Reel"].filter(Boolean).join(" · ");
  if (match) {
    void watch(address, ServedMatch.open(match, signal), signal, (error) =>
      failureNotice(error, route),
    );
  } else if (!file) {
    fill(document.body, new ListPage(address.search ?? "", fileButton(openFile), signal).element);
  } else if (file === lastFile?.name) {
    void watch(address, FileMatch.open(lastFile), signal, (error) =>
      fileFailureNotice(file, error),
    );
  } else {
    showNotice(
      notice(
        "Open the file again",
        h("p", {}, `${file} was never uploaded, so drop it here to play it.`),
      ),
    );
  }
}

/** Stops all that the page was doing, and gives the signal for the next. */
function leave(): AbortSignal {
  watching = undefined;
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

async function watch(
  address: Address,
  opening: Promise<Match>,
  signal: AbortSignal,
  explain: (error: unknown) => HTMLElement,
): Promise<void> {
  const fail = (error: unknown) => {
    if (signal.aborted) return;
    leave();
    showNotice(explain(error));
  };
  showNotice(loadingNotice());
  try {
    const match = await opening;
    if (signal.aborted) return;
    watching = new WatchPage(match, address, signal, fail);
    fill(document.body, watching.element);
  } catch (error) {
    fail(error);
  }
}

function showNotice(content: HTMLElement): void {
  fill(
    document.body,
    h("div", { className: "page" }, bar(fileButton(openFile)), h("main", {}, content)),
  );
}

function openFile(file: File): void {
  lastFile = file;
  leave();
  history.pushState(null, "", hrefOf({ file: file.name }));
  route();
}

addEventListener("hashchange", route);
listenForDrops(openFile);
route();
