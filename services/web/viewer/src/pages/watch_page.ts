import { type Address, hrefOf, matchAddressOf, replaceAddress } from "../address.js";
import { type ApiClient, isAuthError, matchPath } from "../api.js";
import { h, setAttribute } from "../dom.js";
import { errorSentence } from "../format.js";
import { iconButton } from "../icons.js";
import type { Match } from "../match/match.js";
import { getHeader } from "../match/remote_match.js";
import { Caption } from "../watch/caption.js";
import { ClipLists } from "../watch/clip_lists.js";
import { Controls } from "../watch/controls.js";
import { Inspector } from "../watch/inspector.js";
import { keysDialog, listenForKeys } from "../watch/keys.js";
import { KillFeed } from "../watch/kill_feed.js";
import { Legend } from "../watch/legend.js";
import { ReviewSlot } from "../watch/review_slot.js";
import { Scoreboard } from "../watch/scoreboard.js";
import { HELD_KEYS, shortcutsFor, toggleFullScreen, ZOOM_STEP } from "../watch/shortcuts.js";
import { Stage } from "../watch/stage.js";
import { StatusLine } from "../watch/status_line.js";
import { TitleBar } from "../watch/title_bar.js";
import { ViewBar } from "../watch/view_bar.js";
import { WatchSession } from "../watch/watch_session.js";

/** Caps one frame's time, so playback does not jump after a stall or a spell in the background. */
const MAX_FRAME_SECONDS = 0.25;
/**
 * Text is updated less often than the picture, since it costs layout and cannot be read so fast.
 */
const TEXT_UPDATE_MS = 100;
/** Browsers refuse a page that changes its address much more often. */
const ADDRESS_UPDATE_MS = 400;

/**
 * The page for one match. Its picture, lists and controls are all drawn from one `WatchSession`.
 */
export class WatchPage {
  readonly element: HTMLElement;

  readonly #session: WatchSession;
  readonly #stage: Stage;
  readonly #review: ReviewSlot;
  readonly #inspector: Inspector;
  readonly #status: StatusLine;
  readonly #controls: Controls;
  readonly #textPanels: readonly { update(): void }[];
  #lastFrameMs = performance.now();
  #lastTextMs = -Infinity;
  #lastAddressMs = 0;
  #lastHash = location.hash;

  /** `message` is shown briefly when the page opens. */
  constructor(
    match: Match,
    private readonly address: Address,
    private readonly signal: AbortSignal,
    message?: string,
  ) {
    const session = new WatchSession(match, matchAddressOf(address));
    session.goTo(address);
    const status = new StatusLine(session);
    const stage = new Stage(session, status, signal);
    const review = new ReviewSlot(session, stage.scenery, status, signal);
    const views = new ViewBar(session, stage, () => review.toggle());
    const inspector = new Inspector(session);
    const caption = new Caption(session);
    const feed = new KillFeed(session);
    const scoreboard = new Scoreboard(session);
    const clipLists = new ClipLists(session);
    const legend = new Legend(session, stage);
    const title = new TitleBar(session, address, status, signal);
    if (message) status.showMessage(message);
    this.#session = session;
    this.#stage = stage;
    this.#review = review;
    this.#inspector = inspector;
    this.#status = status;
    this.#textPanels = [
      title,
      status,
      views,
      legend,
      inspector,
      caption,
      feed,
      scoreboard,
      clipLists,
    ];

    const shortcuts = shortcutsFor(session, stage, inspector, review);
    const keys = keysDialog([...shortcuts, ...HELD_KEYS]);
    const showKeys = () => keys.showModal();
    listenForKeys(
      [...shortcuts, { keys: ["?"], description: "Show the keys", action: showKeys }],
      signal,
    );
    this.#controls = new Controls(
      session,
      iconButton("fields", "Show fields", () => inspector.toggle()),
      h(
        "span",
        { className: "roomy" },
        iconButton("keys", "Keys", showKeys),
        iconButton("fullScreen", "Full screen", toggleFullScreen),
      ),
    );

    const overlays = h("div", { className: "overlays" }, caption.element, feed.element);
    this.element = h(
      "div",
      { className: "page watch" },
      title.element,
      views.element,
      h(
        "main",
        { className: "stage" },
        stage.element,
        overlays,
        legend.element,
        status.element,
        zoomButtons(stage),
      ),
      this.#controls.element,
      h("aside", {}, scoreboard.element, clipLists.element),
      review.element,
      inspector.element,
      keys,
    );
  }

  /** Whether `address` names the match or file that this page is showing. */
  shows(address: Address): boolean {
    return hrefOf(matchAddressOf(address)) === hrefOf(matchAddressOf(this.address));
  }

  goTo(address: Address): void {
    this.#session.goTo(address);
    this.#lastHash = location.hash;
  }

  /** Names the fields as another match does. If that cannot be loaded, it says so and plays on. */
  async useNamesOf(match: string, client: ApiClient): Promise<void> {
    try {
      this.#inspector.todaysSchema = await getHeader(matchPath(match), client);
    } catch (error) {
      this.#status.showMessage(`Fields keep their recorded names. ${errorSentence(error)}`);
    }
  }

  /** Draws frames until the signal is aborted. It throws if the service refuses the token. */
  async play(): Promise<void> {
    const { match } = this.#session;
    this.#session.advance(0); // Asks for the first window without waiting for a frame.
    for (;;) {
      const now = await new Promise(requestAnimationFrame);
      if (this.signal.aborted) return;
      if (isAuthError(match.error)) throw match.error;
      this.#draw(now);
    }
  }

  #draw(now: number): void {
    const seconds = Math.min(Math.max(0, now - this.#lastFrameMs) / 1000, MAX_FRAME_SECONDS);
    this.#lastFrameMs = now;
    this.#session.advance(seconds);
    this.#stage.update(seconds);
    this.#review.update();
    this.element.classList.toggle("reviewing", this.#session.reviewed !== undefined);
    this.#controls.update();
    this.#updateText(now);
    this.#updateAddress(now);
  }

  #updateText(now: number): void {
    const session = this.#session;
    if (session.playhead.playing && now - this.#lastTextMs < TEXT_UPDATE_MS) return;
    this.#lastTextMs = now;
    for (const panel of this.#textPanels) panel.update();
    const isBusy = session.frameStatus === "loading" || !session.match.metadata.indexLoaded;
    setAttribute(this.element, "aria-busy", isBusy);
  }

  #updateAddress(now: number): void {
    if (now - this.#lastAddressMs < ADDRESS_UPDATE_MS) return;
    // If the user has just edited the address, leave it for the `hashchange` handler to read.
    if (location.hash !== this.#lastHash) return;
    replaceAddress(this.#session.address);
    this.#lastAddressMs = now;
    this.#lastHash = location.hash;
  }
}

function zoomButtons(stage: Stage): HTMLElement {
  return h(
    "div",
    { className: "zoom" },
    iconButton("zoomIn", "Zoom in", () => stage.picture.zoom(ZOOM_STEP)),
    iconButton("zoomOut", "Zoom out", () => stage.picture.zoom(1 / ZOOM_STEP)),
    iconButton("fit", "Reset the camera", () => stage.picture.resetCamera()),
  );
}
