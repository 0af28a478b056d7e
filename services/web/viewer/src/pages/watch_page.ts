import { type Address, homeOf, hrefOf, type Moment, replaceAddress } from "../address.js";
import { wantsToken } from "../api.js";
import { h, setAttribute } from "../dom.js";
import { iconButton } from "../icons.js";
import type { Match } from "../match/match.js";
import { Overview } from "../overview/overview.js";
import { Caption } from "../watch/caption.js";
import { Controls } from "../watch/controls.js";
import { Inspector } from "../watch/inspector.js";
import { keysDialog, listenForKeys } from "../watch/keys.js";
import { KillFeed } from "../watch/kill_feed.js";
import { Legend } from "../watch/legend.js";
import { Plays } from "../watch/clip_lists.js";
import { Scoreboard } from "../watch/scoreboard.js";
import { shortcutsFor, toggleFullScreen, ZOOM_STEP } from "../watch/shortcuts.js";
import { Status } from "../watch/status_line.js";
import { TitleBar } from "../watch/title_bar.js";
import { Viewing } from "../watch/watch_session.js";

/** After a stall, or a spell in the background, it goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.25;
/** Text is changed less often than the picture, since it costs layout and cannot be read so fast. */
const TEXT_MS = 100;
/** Browsers refuse a page that changes its address much more often. */
const ADDRESS_MS = 400;

/** One match: its picture, its lists and its controls, all drawn from one `Viewing`. */
export class WatchPage {
  readonly element: HTMLElement;

  readonly #viewing: Viewing;
  readonly #overview: Overview;
  readonly #controls: Controls;
  readonly #texts: readonly { update(): void }[];
  readonly #last = { frame: performance.now(), text: -Infinity, address: 0, hash: location.hash };

  /** `news` is something to tell the user as it opens. */
  constructor(
    match: Match,
    private readonly address: Address,
    private readonly signal: AbortSignal,
    news?: string,
  ) {
    const viewing = new Viewing(match, homeOf(address));
    viewing.goTo(address);
    const overview = new Overview(viewing, signal);
    const inspector = new Inspector(viewing);
    const caption = new Caption(viewing);
    const feed = new KillFeed(viewing);
    const scoreboard = new Scoreboard(viewing);
    const plays = new Plays(viewing);
    const legend = new Legend(viewing, overview);
    const status = new Status(viewing);
    const title = new TitleBar(viewing, address, status, signal);
    if (news) status.tell(news);
    this.#viewing = viewing;
    this.#overview = overview;
    this.#texts = [title, status, legend, inspector, caption, feed, scoreboard, plays];

    const shortcuts = shortcutsFor(viewing, overview, inspector);
    const keys = keysDialog(shortcuts);
    const showKeys = () => keys.showModal();
    listenForKeys([...shortcuts, { keys: ["?"], does: "Show the keys", act: showKeys }], signal);
    this.#controls = new Controls(
      viewing,
      iconButton("fields", "Show fields", () => inspector.toggle()),
      h(
        "span",
        { className: "roomy" },
        iconButton("keys", "Keys", showKeys),
        iconButton("fullScreen", "Full screen", toggleFullScreen),
      ),
    );

    const zoom = h(
      "div",
      { className: "zoom" },
      iconButton("zoomIn", "Zoom in", () => overview.zoom(ZOOM_STEP)),
      iconButton("zoomOut", "Zoom out", () => overview.zoom(1 / ZOOM_STEP)),
      iconButton("fit", "Show the whole level", () => overview.showAll()),
    );
    const overlays = h("div", { className: "overlays" }, caption.element, feed.element);
    this.element = h(
      "div",
      { className: "page watch" },
      title.element,
      h(
        "main",
        { className: "stage" },
        overview.element,
        overlays,
        legend.element,
        status.element,
        zoom,
      ),
      this.#controls.element,
      h("aside", {}, scoreboard.element, plays.element),
      inspector.element,
      keys,
    );
  }

  /** Whether an address is of this same match or file. */
  shows(address: Address): boolean {
    return hrefOf(homeOf(address)) === hrefOf(homeOf(this.address));
  }

  goTo(moment: Moment): void {
    this.#viewing.goTo(moment);
    this.#last.hash = location.hash;
  }

  /** Draws every frame until the signal is aborted. It throws if the service wants another token. */
  async play(): Promise<void> {
    const { match } = this.#viewing;
    this.#viewing.advance(0); // Asks for the first window without waiting for a frame.
    for (;;) {
      const now = await new Promise(requestAnimationFrame);
      if (this.signal.aborted) return;
      if (wantsToken(match.trouble)) throw match.trouble;
      this.#draw(now);
    }
  }

  #draw(now: number): void {
    const viewing = this.#viewing;
    const last = this.#last;
    const seconds = Math.min(Math.max(0, now - last.frame) / 1000, LONGEST_FRAME_SECONDS);
    last.frame = now;
    viewing.advance(seconds);
    this.#overview.update(seconds);
    this.#controls.update();
    if (!viewing.playhead.playing || now - last.text >= TEXT_MS) {
      last.text = now;
      for (const part of this.#texts) part.update();
      const isBusy = viewing.obstacle === "loading" || !viewing.match.facts.indexed;
      setAttribute(this.element, "aria-busy", isBusy);
    }
    // An address that the user has just changed is left for `hashchange` to find.
    if (now - last.address >= ADDRESS_MS && location.hash === last.hash) {
      replaceAddress(viewing.address);
      last.address = now;
      last.hash = location.hash;
    }
  }
}
