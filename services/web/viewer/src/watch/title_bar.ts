import { type Address, hrefOf } from "../address.js";
import { h, setText } from "../dom.js";
import { dateAndTime, sentence } from "../format.js";
import { icon, type IconName } from "../icons.js";
import { bar } from "../pages/top_bar.js";
import type { Status } from "./status_line.js";
import type { Viewing } from "./watch_session.js";

/** Names the match and its map, and has the ways to pass it on. */
export class TitleBar {
  readonly element: HTMLElement;
  readonly #about = h("p");

  constructor(
    private readonly viewing: Viewing,
    { match, file }: Address,
    private readonly status: Status,
    private readonly signal: AbortSignal,
  ) {
    const audience = audienceChoice(viewing.match.privateAudiences ?? []);
    const download = () => this.#download(audience.value);
    this.element = bar(
      h("div", { className: "title" }, h("h1", {}, match ?? file), this.#about),
      audience.length > 1 && audience,
      viewing.match.download && this.#action("download", "Download", download),
      match !== undefined && this.#action("link", "Copy link", () => this.#copyLink()),
    );
  }

  update(): void {
    const { match, story, playhead } = this.viewing;
    const { game, map, startMs } = match.header;
    const mapNow = match.facts.indexed && story.mapAt(playhead.tick, map).name;
    const parts = [game, mapNow, startMs > 0 && dateAndTime(startMs)];
    setText(this.#about, parts.filter(Boolean).join(" · "));
  }

  #action(name: IconName, label: string, act: () => Promise<void>): HTMLElement {
    const onclick = () => void act().catch((error: unknown) => this.status.tell(sentence(error)));
    const text = h("span", {}, label);
    return h("button", { className: "button", ariaLabel: label, onclick }, icon(name), text);
  }

  async #copyLink(): Promise<void> {
    const link = new URL(hrefOf(this.viewing.permalink), location.href).href;
    if (!isSecureContext) {
      // There is no clipboard here, and at the live edge the address bar has no time in it.
      prompt("Copy the link to this moment:", link);
      return;
    }
    await navigator.clipboard.writeText(link);
    this.status.tell("The link to this moment is copied.");
  }

  /** By way of a blob, because a plain link could not carry the token. */
  async #download(audience: string): Promise<void> {
    const { match } = this.viewing;
    const blob = await match.download?.(audience);
    if (!blob) return;
    const href = URL.createObjectURL(blob);
    h("a", { href, download: `${match.header.id}.reel` }).click();
    this.signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  }
}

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
