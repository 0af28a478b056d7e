import { Changes, type Child, fill, h, setAttribute, setShown, setText } from "../dom.js";
import { clock } from "../format.js";
import { type Clip, clipOf, isKill } from "./clips.js";
import { clipLink, highlightWords, killWords } from "./labels.js";
import type { Viewing } from "./watch_session.js";

/** Every kill and the best plays, each a link that plays it. */
export class Plays {
  readonly element: HTMLElement;

  readonly #kills = new Tab("Kills");
  readonly #highlights = new Tab("Highlights");
  readonly #changes = { kills: new Changes(), highlights: new Changes(), latest: new Changes() };

  constructor(private readonly viewing: Viewing) {
    const tabs = viewing.match.facts.highlights ? [this.#kills, this.#highlights] : [this.#kills];
    const select = (chosen: Tab) => {
      for (const tab of tabs) tab.select(tab === chosen);
    };
    for (const tab of tabs) tab.button.onclick = () => select(tab);
    select(this.#kills);
    this.element = h(
      "section",
      { className: "plays" },
      h("div", { role: "tablist" }, ...tabs.map(({ button }) => button)),
      ...tabs.map(({ panel }) => panel),
    );
  }

  update(): void {
    const { viewing } = this;
    const { story, roster, playhead } = viewing;
    const { highlights = [] } = viewing.match.facts;
    // A live roster changes often, but it changes the look of past plays only through its sides.
    if (this.#changes.kills.in(story, ...roster.sides)) {
      const rows = story.kills.map((kill) =>
        this.#row(viewing.killCam(kill), kill.tick, ...killWords(roster, kill)),
      );
      this.#kills.list(rows, "No kills have been recorded.");
    }
    if (this.#changes.highlights.in(...highlights, ...roster.sides)) {
      const rows = highlights.map((play) =>
        this.#row(clipOf(play), play.ticks.from, ...highlightWords(roster, play)),
      );
      this.#highlights.list(rows, "No play has stood out.");
    }
    const { clipSubject } = viewing;
    const latest = isKill(clipSubject)
      ? story.indexOf(clipSubject)
      : story.killsThrough(playhead.tick) - 1;
    if (this.#changes.latest.in(latest, story, ...roster.sides)) this.#kills.point(latest);
  }

  #row(clip: Clip, tick: number, ...words: Child[]): HTMLElement {
    const time = h("time", {}, clock(this.viewing.secondsAt(tick)));
    return clipLink(this.viewing, clip, time, " ", ...words);
  }
}

class Tab {
  readonly button: HTMLButtonElement;
  readonly panel: HTMLElement;
  readonly #count = h("span", { className: "count" });
  #rows: readonly HTMLElement[] = [];
  #current?: HTMLElement;

  constructor(title: string) {
    this.button = h("button", { role: "tab" }, title, " ", this.#count);
    this.panel = h("div", { role: "tabpanel", ariaLabel: title });
  }

  select(selected: boolean): void {
    setAttribute(this.button, "aria-selected", selected);
    setShown(this.panel, selected);
  }

  list(rows: readonly HTMLElement[], otherwise: string): void {
    this.#rows = rows;
    setText(this.#count, String(rows.length));
    fill(this.panel, rows.length === 0 && h("p", { className: "empty" }, otherwise));
    for (const row of rows) this.panel.append(row);
  }

  /** Marks a row, and brings it into view unless the user is among them. */
  point(index: number): void {
    this.#current?.removeAttribute("aria-current");
    this.#current = index >= 0 ? this.#rows.at(index) : undefined;
    this.#current?.setAttribute("aria-current", "true");
    if (this.panel.matches(":hover")) return;
    const row = this.#current?.offsetHeight ?? 0;
    const above = Math.floor(this.panel.clientHeight / 2 / (row || 1)) * row;
    this.panel.scrollTop = (this.#current?.offsetTop ?? 0) - above;
  }
}
