import { ChangeDetector, h, setAttribute, setText, withTint } from "../dom.js";
import type { Actor } from "../match/actor_reader.js";
import type { Score } from "../match/event_index.js";
import type { Identity } from "../match/roster.js";
import type { WatchSession } from "./watch_session.js";

interface Standing extends Identity, Score {
  readonly actor?: Actor;
}

/** Kills and deaths up to the playhead, by team. A click on a player follows them. */
export class Scoreboard {
  readonly element = h("section", { className: "scoreboard", ariaLabel: "Scoreboard" });

  // Rows are updated in place, so that none is replaced between a mouse press and its release.
  readonly #rows = new Map<string, Row>();
  readonly #headings = new Map<string, Heading>();
  readonly #inputs = { standings: new ChangeDetector(), order: new ChangeDetector() };
  readonly #empty = h("p", { className: "empty" }, "No players have been named.");

  constructor(private readonly session: WatchSession) {}

  update(): void {
    const { sample, eventIndex, roster, followed } = this.session;
    if (!this.#inputs.standings.changed(sample?.frame, eventIndex, roster, followed)) return;
    const tick = sample?.frame.tick ?? -1;
    const standings = this.#standings(tick);
    const totals = this.#teamKills(tick);
    const teams = new Set([...standings.map(({ team }) => team), ...totals.keys()]);
    const order = [...teams].sort().flatMap((team) => {
      const members = standings.filter((standing) => standing.team === team);
      const heading = this.#heading(team, totals.get(team) ?? 0);
      return [heading, ...members.map((member) => this.#row(member))];
    });
    if (this.#inputs.order.changed(...order)) {
      this.element.replaceChildren(...(order.length > 0 ? order : [this.#empty]));
    }
  }

  #standings(tick: number): Standing[] {
    const { sample, eventIndex, roster, actorReader } = this.session;
    const scores = eventIndex.scoresAt(tick);
    const actors = sample && actorReader.playersIn(sample.frame);
    const standings = roster.players.map((player) => {
      const identity = roster.at(player, tick);
      const team = roster.teams.length > 0 ? identity.team : "";
      const score = scores.get(player) ?? { kills: 0, deaths: 0 };
      return { ...identity, ...score, team, actor: actors?.get(player) };
    });
    return standings.sort((a, b) => b.kills - a.kills || a.deaths - b.deaths);
  }

  /** A kill stays with the team that its killer was on, wherever they go afterwards. */
  #teamKills(tick: number): Map<string, number> {
    const { eventIndex, roster } = this.session;
    const totals = new Map<string, number>();
    if (roster.teams.length === 0) return totals;
    for (const kill of eventIndex.killsBetween(-1, tick)) {
      const { team } = roster.atEvent(kill.killer, kill.tick);
      if (team) totals.set(team, (totals.get(team) ?? 0) + 1);
    }
    return totals;
  }

  #heading(team: string, kills: number): HTMLElement {
    const heading = this.#headings.get(team) ?? new Heading(team);
    this.#headings.set(team, heading);
    heading.show(this.session, kills);
    return heading.element;
  }

  #row(standing: Standing): HTMLElement {
    const row = this.#rows.get(standing.player) ?? new Row(this.session, standing.player);
    this.#rows.set(standing.player, row);
    row.show(standing);
    return row.element;
  }
}

function teamTitle(team: string): string {
  if (team === "") return "Players";
  return /^\d+$/.test(team) ? `Team ${team}` : team;
}

class Heading {
  readonly element: HTMLElement;
  readonly #total = h("span", { className: "total", title: "The team's kills" });

  constructor(private readonly team: string) {
    const title = teamTitle(team);
    this.element = h(
      "h2",
      {},
      h("span", { className: "title" }, h("bdi", { className: "name" }, title), this.#total),
      h("abbr", { title: "Kills" }, "K"),
      h("abbr", { title: "Deaths" }, "D"),
    );
  }

  show({ roster }: WatchSession, kills: number): void {
    if (this.team === "") return;
    withTint(this.element, roster.colourOf({ player: "", team: this.team }));
    setText(this.#total, String(kills));
  }
}

class Row {
  readonly element: HTMLElement;
  readonly #name = h("bdi", { className: "name" });
  readonly #health = h("span", { className: "health", title: "Health" });
  readonly #kills = h("span", { className: "kills" });
  readonly #deaths = h("span", { className: "deaths" });

  constructor(
    private readonly session: WatchSession,
    player: string,
  ) {
    const onclick = () => {
      session.followed = session.followed === player ? undefined : player;
    };
    const cells = [this.#name, this.#health, this.#kills, this.#deaths];
    this.element = h("button", { title: "Follow", onclick }, ...cells);
  }

  show({ player, name, team, actor, kills, deaths }: Standing): void {
    const { roster, followed } = this.session;
    const health = actor?.health ?? 0;
    withTint(this.element, roster.colourOf({ player, team }));
    setText(this.#name, name);
    setText(this.#health, health > 0 ? health.toFixed(0) : "");
    setText(this.#kills, String(kills));
    setText(this.#deaths, String(deaths));
    setAttribute(this.element, "aria-pressed", player === followed);
    const isDead = actor?.health !== undefined && actor.health <= 0;
    this.element.classList.toggle("absent", !actor?.position || isDead);
  }
}
