import type { RosterEntry } from "@reel/decoder";

import { countUpTo } from "../numbers.js";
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

/** A match is a free-for-all if it has this many kills, and over this share are within one team. */
const MIN_KILLS_FOR_FREE_FOR_ALL = 4;
const FREE_FOR_ALL_SHARE = 0.75;

/** A player's name and team at some tick. */
export interface Identity {
  readonly player: string;
  /** The player's id is used if they had no name. */
  readonly name: string;
  readonly team: string;
}

/** Players' names, teams and colours, as they change through a match. */
export class Roster {
  /** Player ids, in the order in which they joined. */
  readonly players: readonly string[];
  /** Empty in a free-for-all. */
  readonly teams: readonly string[];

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
    this.teams = this.#findTeams(kills);
    this.#teamColours = teamColours(this.teams);
    this.#playerColours = new Map(this.players.map((id, i) => [id, PALETTE[i % PALETTE.length]]));
  }

  has(player: string): boolean {
    return this.#histories.has(player);
  }

  /** A player who has not joined yet gets the name and team that they will join with. */
  at(player: string, tick: number): Identity {
    return identityOf(player, this.#lastEntry(player, tick) ?? this.#histories.get(player)?.at(0));
  }

  /**
   * Returns the identity from just before `tick`, since players may change teams or leave as they
   * die.
   */
  atEvent(player: string, tick: number): Identity {
    const before = this.#lastEntry(player, tick - 1);
    return before && !before.away ? identityOf(player, before) : this.at(player, tick);
  }

  /** Returns the team's colour, or in a free-for-all the player's own. */
  colourOf({ player, team }: Pick<Identity, "player" | "team">): string {
    const hasTeams = this.teams.length > 0;
    const colour = hasTeams ? this.#teamColours.get(team) : this.#playerColours.get(player);
    return colour ?? NEUTRAL;
  }

  #lastEntry(player: string, tick: number): RosterEntry | undefined {
    const history = this.#histories.get(player) ?? [];
    const count = countUpTo(history, tick, (entry) => entry.since);
    return count > 0 ? history[count - 1] : undefined;
  }

  /**
   * Returns no teams for a free-for-all, by the rule that the service uses to rank highlights.
   * Teams that fight come first, so a spectator changes neither the result nor the colours.
   */
  #findTeams(kills: readonly Kill[]): string[] {
    const fights = kills
      .map(({ killer, victim, tick }) => [killer, victim].map((id) => this.atEvent(id, tick).team))
      .filter((teams) => !teams.includes(""));
    const teams = new Set(
      this.entries.map(({ team }) => team).filter((team) => team && !SPECTATORS.test(team)),
    );
    if (teams.size < 2 || [...teams].some((team) => hasMostlyTeamKills(team, fights))) return [];
    const fighting = new Set(fights.flat().filter((team) => teams.has(team)));
    const fightingFirst = [...fighting].sort().concat([...teams].sort());
    return [...new Set(fightingFirst)];
  }
}

/** Whether most kills are within `team`. Each fight holds the killer's team and the victim's. */
function hasMostlyTeamKills(team: string, fights: readonly string[][]): boolean {
  const within = fights.filter((teams) => teams.every((one) => one === team));
  if (fights.length < MIN_KILLS_FOR_FREE_FOR_ALL) return false;
  return within.length > FREE_FOR_ALL_SHARE * fights.length;
}

function identityOf(player: string, entry: RosterEntry | undefined): Identity {
  const { name = "", team = "" } = entry ?? {};
  return { player, name: name || player, team };
}

/**
 * A team called "red" or "blue" gets that colour. The others take the remaining colours in turn.
 */
function teamColours(teams: readonly string[]): Map<string, string> {
  const named = (team: string) => NAMED_COLOURS.get(team.toLowerCase());
  const free = PALETTE.filter((colour) => !teams.some((team) => named(team) === colour));
  const colours = new Map<string, string>();
  let nextFree = 0;
  for (const team of teams) {
    const colour = named(team);
    colours.set(team, colour ?? free[nextFree % free.length]);
    if (colour === undefined) nextFree++;
  }
  return colours;
}
