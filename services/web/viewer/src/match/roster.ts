import type { RosterEntry } from "@reel/decoder";

import { countThrough } from "../numbers.js";
import type { Kill } from "./event_index.js";

const RED = "#ff6a5e";
const BLUE = "#4fa8ff";
const PALETTE = [RED, BLUE, "#5bd68a", "#d48cff", "#ff9f43", "#45dbd4", "#ff8cc0", "#c5e05a"];
const NAMED_COLOURS = new Map([
  ["red", RED],
  ["blue", BLUE],
]);
const NEUTRAL = "#d5d9e4";

const SPECTATORS = /^(spec|spectators?|observers?|unassigned)$/i;
const FEWEST_KILLS_TO_TELL = 4;

/** Who a player was at some time. */
export interface Identity {
  readonly player: string;
  /** Their id, if they had no name. */
  readonly name: string;
  readonly team: string;
}

/** Players' names, teams and colours, as they change through a match. */
export class Roster {
  /** In order of arrival. */
  readonly players: readonly string[];
  /** The teams, or none in a free-for-all. */
  readonly sides: readonly string[];

  readonly #histories = new Map<string, RosterEntry[]>();
  readonly #teamColours: ReadonlyMap<string, string>;
  readonly #playerColours: ReadonlyMap<string, string>;

  constructor(
    readonly entries: readonly RosterEntry[],
    kills: readonly Kill[],
  ) {
    for (const entry of [...entries].sort((a, b) => a.since - b.since)) {
      const history = this.#histories.get(entry.player) ?? [];
      history.push(entry);
      this.#histories.set(entry.player, history);
    }
    this.players = [...this.#histories.keys()];
    this.sides = this.#findSides(kills);
    this.#teamColours = teamColours(this.sides);
    this.#playerColours = new Map(this.players.map((id, i) => [id, PALETTE[i % PALETTE.length]]));
  }

  has(player: string): boolean {
    return this.#histories.has(player);
  }

  /** One who has yet to join is given as they will be when they do. */
  at(player: string, tick: number): Identity {
    return identityOf(player, this.#lastEntry(player, tick) ?? this.#histories.get(player)?.at(0));
  }

  /** As they were going into the tick, since the dead may change sides or leave as they die. */
  atEvent(player: string, tick: number): Identity {
    const before = this.#lastEntry(player, tick - 1);
    return before && !before.away ? identityOf(player, before) : this.at(player, tick);
  }

  /** By team, or in a free-for-all one each. */
  colourOf({ player, team }: Pick<Identity, "player" | "team">): string {
    const hasSides = this.sides.length > 0;
    return (hasSides ? this.#teamColours.get(team) : this.#playerColours.get(player)) ?? NEUTRAL;
  }

  #lastEntry(player: string, tick: number): RosterEntry | undefined {
    const history = this.#histories.get(player) ?? [];
    const count = countThrough(history, tick, (entry) => entry.since);
    return count > 0 ? history[count - 1] : undefined;
  }

  /** By the rule that ranks highlights. A spectator changes neither the answer nor the colours. */
  #findSides(kills: readonly Kill[]): string[] {
    const fights = kills
      .map(({ killer, victim, tick }) => [killer, victim].map((id) => this.atEvent(id, tick).team))
      .filter((teams) => !teams.includes(""));
    const teams = new Set(
      this.entries.map(({ team }) => team).filter((team) => team && !SPECTATORS.test(team)),
    );
    if (teams.size < 2 || [...teams].some((team) => staysWithin(team, fights))) return [];
    const fighting = new Set(fights.flat().filter((team) => teams.has(team)));
    return [...new Set([...[...fighting].sort(), ...[...teams].sort()])];
  }
}

/** Each fight is the killer's team and the victim's. */
function staysWithin(team: string, fights: readonly string[][]): boolean {
  const within = fights.filter((teams) => teams.every((one) => one === team));
  return fights.length >= FEWEST_KILLS_TO_TELL && within.length > 0.75 * fights.length;
}

function identityOf(player: string, entry: RosterEntry | undefined): Identity {
  const { name = "", team = "" } = entry ?? {};
  return { player, name: name || player, team };
}

function teamColours(teams: readonly string[]): Map<string, string> {
  const named = (team: string) => NAMED_COLOURS.get(team.toLowerCase());
  const free = PALETTE.filter((colour) => !teams.some((team) => named(team) === colour));
  let next = 0;
  return new Map(teams.map((team) => [team, named(team) ?? free[next++ % free.length]]));
}
