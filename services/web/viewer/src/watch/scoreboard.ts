import { ChangeDetector, h, setAttribute, setText, withTint } from "../dom.js";
import type { Actor } from "../match/actor_reader.js";
import type { Score } from "../match/event_index.js";
import { type GameScores, gameScoresIn, NO_GAME_SCORES } from "../match/game_scores.js";
import type { Identity } from "../match/roster.js";
import type { WatchSession } from "./watch_session.js";

interface Standing extends Identity, Score {
  readonly actor?: Actor;
  /** By the game's own rules. */
  readonly score?: number;
}

interface TeamStanding {
  /** It is empty for the players who are on no team. */
  readonly team: string;
  readonly members: readonly Standing[];
  readonly kills: number;
  /** By the game's own rules. */
  readonly score?: number;
}

/**
 * Kills and deaths up to the playhead, by team, with the game's own scores if it has any. A click
 * on a player follows them.
 */
export class Scoreboard {
  readonly element = h("section", { className: "scoreboard", ariaLabel: "Scoreboard" });

  // Rows are updated in place, so that none is replaced between a mouse press and its release.
  readonly #rows = new Map<string, Row>();
  readonly #headings = new Map<string, Heading>();
  readonly #inputs = { standings: new ChangeDetector(), order: new ChangeDetector() };
  readonly #empty = h("p", { className: "empty" }, "No players have been named.");

  constructor(private readonly session: WatchSession) {}

  update(): void {
    const { sample, eventIndex, roster, followed, actorReader } = this.session;
    if (!this.#inputs.standings.changed(sample?.frame, eventIndex, roster, followed)) return;
    const tick = sample?.frame.tick ?? -1;
    const scores = sample ? gameScoresIn(sample.frame, actorReader) : NO_GAME_SCORES;
    const isScored = scores.byPlayer.size + scores.byTeam.size > 0;
    this.element.classList.toggle("has-scores", scores.byPlayer.size > 0);
    const order = this.#teamStandings(tick, scores).flatMap((standing) => [
      this.#heading(standing, isScored),
      ...standing.members.map((member) => this.#row(member)),
    ]);
    if (this.#inputs.order.changed(...order)) {
      this.element.replaceChildren(...(order.length > 0 ? order : [this.#empty]));
    }
  }

  #teamStandings(tick: number, scores: GameScores): TeamStanding[] {
    const standings = this.#standings(tick, scores);
    const kills = this.#teamKills(tick);
    const teams = [...standings.map(({ team }) => team), ...kills.keys(), ...scores.byTeam.keys()];
    return [...new Set(teams)]
      .sort()
      .map((team) => {
        const members = standings.filter((standing) => standing.team === team);
        const score = team === "" ? undefined : (scores.byTeam.get(team) ?? sumOfScores(members));
        return { team, members, kills: kills.get(team) ?? 0, score };
      })
      .sort(byScore);
  }

  #standings(tick: number, { byPlayer, byTeam }: GameScores): Standing[] {
    const { sample, eventIndex, roster, actorReader } = this.session;
    const tallies = eventIndex.scoresAt(tick);
    const actors = sample && actorReader.playersIn(sample.frame);
    const standings = roster.players.map((player) => {
      const identity = roster.at(player, tick);
      const team = roster.teams.length > 0 || byTeam.has(identity.team) ? identity.team : "";
      const tally = tallies.get(player) ?? { kills: 0, deaths: 0 };
      const score = byPlayer.get(player);
      return { ...identity, ...tally, team, score, actor: actors?.get(player) };
    });
    return standings.sort((a, b) => byScore(a, b) || b.kills - a.kills || a.deaths - b.deaths);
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

  #heading(standing: TeamStanding, isScored: boolean): HTMLElement {
    const { team } = standing;
    const heading = this.#headings.get(team) ?? new Heading(team);
    this.#headings.set(team, heading);
    heading.show(this.session, standing, isScored);
    return heading.element;
  }

  #row(standing: Standing): HTMLElement {
    const row = this.#rows.get(standing.player) ?? new Row(this.session, standing.player);
    this.#rows.set(standing.player, row);
    row.show(standing);
    return row.element;
  }
}

/** The highest score comes first, and those who have none come last. */
function byScore(a: { score?: number }, b: { score?: number }): number {
  if (a.score === b.score) return 0;
  return (b.score ?? -Infinity) - (a.score ?? -Infinity);
}

function sumOfScores(members: readonly Standing[]): number | undefined {
  const scores = members.flatMap(({ score }) => score ?? []);
  return scores.length > 0 ? scores.reduce((sum, score) => sum + score) : undefined;
}

/** A score may be a float, whose last digits are noise. */
function formatScore(score: number | undefined): string {
  return score === undefined ? "" : String(Number(score.toFixed(2)));
}

function teamTitle(team: string): string {
  if (team === "") return "Players";
  return /^\d+$/.test(team) ? `Team ${team}` : team;
}

class Heading {
  readonly element: HTMLElement;
  readonly #total = h("span", { className: "total" });

  constructor(private readonly team: string) {
    const title = teamTitle(team);
    this.element = h(
      "h2",
      {},
      h("span", { className: "title" }, h("bdi", { className: "name" }, title), this.#total),
      h("span", { className: "score" }, "Score"),
      h("abbr", { title: "Kills" }, "K"),
      h("abbr", { title: "Deaths" }, "D"),
    );
  }

  show({ roster }: WatchSession, { kills, score }: TeamStanding, isScored: boolean): void {
    if (this.team === "") return;
    withTint(this.element, roster.colourOf({ player: "", team: this.team }));
    setText(this.#total, isScored ? formatScore(score) : String(kills));
    setAttribute(this.#total, "title", isScored ? "The team's score" : "The team's kills");
  }
}

class Row {
  readonly element: HTMLElement;
  readonly #name = h("bdi", { className: "name" });
  readonly #health = h("span", { className: "health", title: "Health" });
  readonly #score = h("span", { className: "score" });
  readonly #kills = h("span", { className: "kills" });
  readonly #deaths = h("span", { className: "deaths" });

  constructor(
    private readonly session: WatchSession,
    player: string,
  ) {
    const onclick = () => {
      session.followed = session.followed === player ? undefined : player;
    };
    const cells = [this.#name, this.#health, this.#score, this.#kills, this.#deaths];
    this.element = h("button", { title: "Follow", onclick }, ...cells);
  }

  show({ player, name, team, actor, score, kills, deaths }: Standing): void {
    const { roster, followed } = this.session;
    const health = actor?.health ?? 0;
    withTint(this.element, roster.colourOf({ player, team }));
    setText(this.#name, name);
    setText(this.#health, health > 0 ? health.toFixed(0) : "");
    setText(this.#score, formatScore(score));
    setText(this.#kills, String(kills));
    setText(this.#deaths, String(deaths));
    setAttribute(this.element, "aria-pressed", player === followed);
    const isDead = actor?.health !== undefined && actor.health <= 0;
    this.element.classList.toggle("absent", !actor?.position || isDead);
  }
}
