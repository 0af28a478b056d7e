import {
  ChangeDetector,
  type Child,
  h,
  setAttribute,
  setChildren,
  setShown,
  setText,
} from "../dom.js";
import { formatClock } from "../format.js";
import { type Clip, clipOf, isKill } from "./clips.js";
import { clipLink, highlightLabel, killLabel } from "./labels.js";
import type { WatchSession } from "./watch_session.js";

/** The tabs that list every kill and the highlights. Each row is a link that plays its clip. */
export class ClipLists {
  readonly element: HTMLElement;

  readonly #kills = new Tab("Kills");
  readonly #highlights = new Tab("Highlights");
  readonly #inputs = {
    kills: new ChangeDetector(),
    highlights: new ChangeDetector(),
    latest: new ChangeDetector(),
  };

  constructor(private readonly session: WatchSession) {
    const tabs = session.match.metadata.highlights
      ? [this.#kills, this.#highlights]
      : [this.#kills];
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
    const { session } = this;
    const { eventIndex, roster, playhead } = session;
    const { highlights = [] } = session.match.metadata;
    // A live roster changes often, but only a change to its teams affects how past rows look.
    if (this.#inputs.kills.changed(eventIndex, ...roster.teams)) {
      const rows = eventIndex.kills.map((kill) =>
        this.#row(session.killCam(kill), kill.tick, ...killLabel(roster, kill)),
      );
      this.#kills.setRows(rows, "No kills have been recorded.");
    }
    if (this.#inputs.highlights.changed(...highlights, ...roster.teams)) {
      const rows = highlights.map((highlight) =>
        this.#row(clipOf(highlight), highlight.ticks.from, ...highlightLabel(roster, highlight)),
      );
      this.#highlights.setRows(rows, "No play has stood out.");
    }
    const { clipSubject } = session;
    const latest = isKill(clipSubject)
      ? eventIndex.indexOf(clipSubject)
      : eventIndex.countKillsUpTo(playhead.tick) - 1;
    if (this.#inputs.latest.changed(latest, eventIndex, ...roster.teams)) {
      this.#kills.setCurrent(latest);
    }
  }

  #row(clip: Clip, tick: number, ...label: Child[]): HTMLElement {
    const time = h("time", {}, formatClock(this.session.secondsAt(tick)));
    return clipLink(this.session, clip, time, " ", ...label);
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

  setRows(rows: readonly HTMLElement[], emptyText: string): void {
    this.#rows = rows;
    setText(this.#count, String(rows.length));
    setChildren(this.panel, rows.length === 0 && h("p", { className: "empty" }, emptyText));
    for (const row of rows) this.panel.append(row);
  }

  /** Marks a row as current, and scrolls it to the middle unless the pointer is over the list. */
  setCurrent(index: number): void {
    this.#current?.removeAttribute("aria-current");
    this.#current = index >= 0 ? this.#rows.at(index) : undefined;
    this.#current?.setAttribute("aria-current", "true");
    if (this.panel.matches(":hover")) return;
    const rowHeight = this.#current?.offsetHeight ?? 0;
    const above = Math.floor(this.panel.clientHeight / 2 / (rowHeight || 1)) * rowHeight;
    this.panel.scrollTop = (this.#current?.offsetTop ?? 0) - above;
  }
}
