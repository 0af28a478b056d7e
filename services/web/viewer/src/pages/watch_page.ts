import { type Address, hrefOf, type Moment, replaceAddress } from "../address.js";
import { type ApiError, wantsToken } from "../api.js";
import { h, setAttribute } from "../dom.js";
import { dateAndTime, sentence } from "../format.js";
import { icon, iconButton, type IconName } from "../icons.js";
import type { Match } from "../match/match.js";
import { Overview } from "../overview/overview.js";
import { Caption } from "../watch/caption.js";
import { Controls } from "../watch/controls.js";
import { Inspector } from "../watch/inspector.js";
import { keysDialog, listenForKeys } from "../watch/keys.js";
import { KillFeed } from "../watch/kill_feed.js";
import { Plays } from "../watch/plays.js";
import { Scoreboard } from "../watch/scoreboard.js";
import { shortcutsFor, toggleFullScreen, ZOOM_STEP } from "../watch/shortcuts.js";
import { Status } from "../watch/status.js";
import { Viewing } from "../watch/viewing.js";
import { bar } from "./bar.js";

/** After a stall, or a spell in the background, it goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.25;
/** Text is changed less often than the picture, since it costs layout and cannot be read so fast. */
const TEXT_MS = 100;
/** Browsers refuse a page that changes its address much more often. */
const ADDRESS_MS = 400;

/** A download is made to be passed on, so it has private tracks only if they are chosen. */
function audienceChoice(privateAudiences: readonly string[]): HTMLSelectElement {
  const teamsAndPlayers = privateAudiences.filter((audience) => audience !== "server");
  return h(
    "select",
    { className: "button audience", ariaLabel: "Tracks to download" },
    new Option("Public tracks", "all"),
    ...teamsAndPlayers.map((audience) => new Option(`As ${audience}`, audience)),
    privateAudiences.length > 0 && new Option("Private tracks too", "server"),
  );
}

/** One match: its picture, its lists and its controls, all drawn from one `Viewing`. */
export class WatchPage {
  readonly element: HTMLElement;

  readonly #viewing: Viewing;
  readonly #overview: Overview;
  readonly #status: Status;
  readonly #controls: Controls;
  readonly #texts: readonly { update(): void }[];
  readonly #last = { frame: performance.now(), text: -Infinity, address: 0, hash: location.hash };

  constructor(
    match: Match,
    readonly address: Address,
    private readonly signal: AbortSignal,
    private readonly onRefused: (error: ApiError) => void,
  ) {
    const viewing = new Viewing(match, { match: address.match, file: address.file });
    viewing.goTo(address);
    const overview = new Overview(viewing, signal);
    const inspector = new Inspector(viewing);
    const [caption, feed] = [new Caption(viewing), new KillFeed(viewing)];
    const [scoreboard, plays] = [new Scoreboard(viewing), new Plays(viewing)];
    this.#viewing = viewing;
    this.#overview = overview;
    this.#status = new Status(viewing);
    this.#texts = [this.#status, inspector, caption, feed, scoreboard, plays];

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
      this.#bar(),
      h("main", { className: "stage" }, overview.element, overlays, this.#status.element, zoom),
      this.#controls.element,
      h("aside", {}, scoreboard.element, plays.element),
      inspector.element,
      keys,
    );
    viewing.advance(0); // Asks for the first window without waiting for a frame.
    requestAnimationFrame(this.#onFrame);
  }

  goTo(moment: Moment): void {
    this.#viewing.goTo(moment);
    this.#last.hash = location.hash;
  }

  readonly #onFrame = (now: number): void => {
    if (this.signal.aborted) return;
    const viewing = this.#viewing;
    const last = this.#last;
    if (wantsToken(viewing.match.trouble)) {
      this.onRefused(viewing.match.trouble);
      return;
    }
    requestAnimationFrame(this.#onFrame);
    const seconds = Math.min(Math.max(0, now - last.frame) / 1000, LONGEST_FRAME_SECONDS);
    last.frame = now;
    viewing.advance(seconds);
    this.#overview.update(seconds);
    this.#controls.update();
    if (!viewing.playhead.playing || now - last.text >= TEXT_MS) {
      last.text = now;
      for (const part of this.#texts) part.update();
      setAttribute(this.element, "aria-busy", viewing.obstacle === "loading");
    }
    // An address that the user has just changed is left for `hashchange` to find.
    if (now - last.address >= ADDRESS_MS && location.hash === last.hash) {
      replaceAddress(viewing.address);
      last.address = now;
      last.hash = location.hash;
    }
  };

  #bar(): HTMLElement {
    const { match } = this.#viewing;
    const { game, map, startMs } = match.header;
    const about = [game, map, startMs > 0 && dateAndTime(startMs)].filter(Boolean).join(" · ");
    const action = (name: IconName, label: string, act: () => Promise<void>) => {
      const onclick = () =>
        void act().catch((error: unknown) => this.#status.tell(sentence(error)));
      return h(
        "button",
        { className: "button", ariaLabel: label, onclick },
        icon(name),
        h("span", {}, label),
      );
    };
    const audience = audienceChoice(match.privateAudiences ?? []);
    return bar(
      h(
        "div",
        { className: "title" },
        h("h1", {}, this.address.match ?? this.address.file),
        h("p", {}, about),
      ),
      audience.length > 1 && audience,
      match.download && action("download", "Download", () => this.#download(audience.value)),
      this.address.match !== undefined && action("link", "Copy link", () => this.#copyLink()),
    );
  }

  async #copyLink(): Promise<void> {
    if (!isSecureContext) throw new Error("copy the link from the address bar");
    await navigator.clipboard.writeText(new URL(hrefOf(this.#viewing.address), location.href).href);
    this.#status.tell("The link to this moment is copied.");
  }

  /** By way of a blob, because a plain link could not carry the token. */
  async #download(audience: string): Promise<void> {
    const { match } = this.#viewing;
    const blob = await match.download?.(audience);
    if (!blob) return;
    const href = URL.createObjectURL(blob);
    h("a", { href, download: `${match.header.id}.reel` }).click();
    this.signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  }
}
