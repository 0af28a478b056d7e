import { type Address, hrefOf } from "../address.js";
import { h, setText } from "../dom.js";
import { errorSentence, formatDateTime } from "../format.js";
import { icon, type IconName } from "../icons.js";
import { topBar } from "../pages/top_bar.js";
import { segmentTitle } from "./segments.js";
import type { StatusLine } from "./status_line.js";
import type { WatchSession } from "./watch_session.js";

/** Names the match, its round and its map, and has the buttons to download it and to point others to it. */
export class TitleBar {
  readonly element: HTMLElement;
  readonly #round = h("p", { className: "round" });
  readonly #subtitle = h("p");

  constructor(
    private readonly session: WatchSession,
    { match, link, file }: Address,
    private readonly status: StatusLine,
    private readonly signal: AbortSignal,
  ) {
    const audience = audienceMenu(session.match.privateAudiences ?? []);
    const download = () => this.#download(audience.value, match ?? "moment");
    this.element = topBar(
      h(
        "div",
        { className: "title" },
        h("h1", {}, match ?? file ?? "Shared moment"),
        h("div", { className: "details" }, this.#round, this.#subtitle),
      ),
      audience.length > 1 && audience,
      session.match.download && this.#actionButton("download", "Download", download),
      (match ?? link) !== undefined &&
        this.#actionButton("link", "Copy link", () => this.#copyLink()),
      match !== undefined && this.#actionButton("share", "Share", () => this.#share(match)),
    );
  }

  update(): void {
    const { match, eventIndex, playhead } = this.session;
    const { game, map, startMs } = match.header;
    const mapNow = match.metadata.indexLoaded && eventIndex.mapAt(playhead.tick, map).name;
    const segment = eventIndex.segmentAt(playhead.tick);
    setText(this.#round, segment ? segmentTitle(segment) : "");
    const parts = [game, mapNow, startMs > 0 && formatDateTime(startMs)];
    setText(this.#subtitle, parts.filter(Boolean).join(" · "));
  }

  #actionButton(name: IconName, label: string, action: () => Promise<void>): HTMLElement {
    const onclick = () =>
      void action().catch((error: unknown) => this.status.showMessage(errorSentence(error)));
    const text = h("span", {}, label);
    return h("button", { className: "button", ariaLabel: label, onclick }, icon(name), text);
  }

  async #copyLink(): Promise<void> {
    const link = new URL(hrefOf(this.session.permalink), location.href).href;
    if (!isSecureContext) {
      // An insecure page has no clipboard. The address bar is no substitute, because it has no time
      // in it at the live edge.
      prompt("Copy the link to this moment:", link);
      return;
    }
    await navigator.clipboard.writeText(link);
    this.status.showMessage("The link to this moment is copied.");
  }

  async #share(match: string): Promise<void> {
    const module = await import("../share/share_dialog.js").catch(() => {
      // A browser remembers that an import failed, until the page is loaded again.
      throw new Error("sharing could not be loaded; reload the page and try again");
    });
    // A second click may have come while that loaded.
    if (this.signal.aborted || document.querySelector("dialog[open]")) return;
    const dialog = new module.ShareDialog(this.session, match, this.signal);
    this.element.after(dialog.element);
    await dialog.open();
  }

  /** Downloads through a blob, because a plain link could not carry the token. */
  async #download(audience: string, name: string): Promise<void> {
    const { match } = this.session;
    const blob = await match.download?.(audience);
    if (!blob) return;
    const href = URL.createObjectURL(blob);
    h("a", { href, download: `${name}.reel` }).click();
    this.signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  }
}

/** Downloads are often passed on, so they include private tracks only if the user chooses them. */
function audienceMenu(privateAudiences: readonly string[]): HTMLSelectElement {
  const teamsAndPlayers = privateAudiences.filter((audience) => audience !== "server");
  return h(
    "select",
    { className: "button audience", ariaLabel: "Tracks to download" },
    new Option("Public tracks", "all"),
    ...teamsAndPlayers.map((audience) => new Option(`As ${audience}`, audience)),
    privateAudiences.length > 0 && new Option("Private tracks too", "server"),
  );
}
