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
import { segmentLabel, segmentLink } from "./segments.js";
import type { WatchSession } from "./watch_session.js";

/** The tabs that list the kills, the highlights and the rounds. Each row is a link to its moment. */
export class ClipLists {
  readonly element: HTMLElement;

  readonly #kills = new Tab("Kills");
  readonly #highlights = new Tab("Highlights");
  readonly #rounds = new Tab("Rounds");
  readonly #inputs = {
    kills: new ChangeDetector(),
    highlights: new ChangeDetector(),
    latest: new ChangeDetector(),
    rounds: new ChangeDetector(),
    round: new ChangeDetector(),
  };

  constructor(private readonly session: WatchSession) {
    const tabs = session.match.metadata.highlights
      ? [this.#kills, this.#highlights, this.#rounds]
      : [this.#kills, this.#rounds];
    const select = (chosen: Tab) => {
      for (const tab of tabs) tab.select(tab === chosen);
    };
    for (const tab of tabs) tab.button.onclick = () => select(tab);
    select(this.#kills);
    this.#rounds.button.hidden = true;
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
    this.#updateRounds();
  }

  #updateRounds(): void {
    const { session } = this;
    const { eventIndex, playhead } = session;
    const { segments } = eventIndex;
    if (this.#inputs.rounds.changed(segments.length, segments.at(0)?.tick)) {
      const rows = segments.map((segment) =>
        segmentLink(session, segment, this.#time(segment.tick), " ", ...segmentLabel(segment)),
      );
      this.#rounds.setRows(rows, "");
      setShown(this.#rounds.button, rows.length > 0);
    }
    const current = (eventIndex.segmentAt(playhead.tick)?.number ?? 0) - 1;
    if (this.#inputs.round.changed(current, segments.length)) this.#rounds.setCurrent(current);
  }

  #row(clip: Clip, tick: number, ...label: Child[]): HTMLElement {
    return clipLink(this.session, clip, this.#time(tick), " ", ...label);
  }

  #time(tick: number): HTMLElement {
    return h("time", {}, formatClock(this.session.secondsAt(tick)));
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
    if (selected) this.#scrollToCurrent();
  }

  /** A live match gains rows, which must not take the keyboard's focus from the row that has it. */
  setRows(rows: readonly HTMLElement[], emptyText: string): void {
    const focused = this.#rows.findIndex((row) => row === document.activeElement);
    this.#rows = rows;
    setText(this.#count, String(rows.length));
    setChildren(this.panel, rows.length === 0 && h("p", { className: "empty" }, emptyText));
    for (const row of rows) this.panel.append(row);
    if (focused >= 0) rows.at(focused)?.focus({ preventScroll: true });
  }

  /** Marks a row as current, and scrolls it to the middle unless the user is in the list. */
  setCurrent(index: number): void {
    this.#current?.removeAttribute("aria-current");
    this.#current = index >= 0 ? this.#rows.at(index) : undefined;
    this.#current?.setAttribute("aria-current", "true");
    const isInUse = this.panel.matches(":hover") || this.panel.querySelector(":focus-visible");
    if (!isInUse) this.#scrollToCurrent();
  }

  #scrollToCurrent(): void {
    const rowHeight = this.#current?.offsetHeight ?? 0;
    const above = Math.floor(this.panel.clientHeight / 2 / (rowHeight || 1)) * rowHeight;
    this.panel.scrollTop = (this.#current?.offsetTop ?? 0) - above;
  }
}
