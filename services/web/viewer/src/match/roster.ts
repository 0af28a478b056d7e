import type { Player } from "./match.js";

const RED = "#ff6a5e";
const BLUE = "#4fa8ff";
const PALETTE = [RED, BLUE, "#5bd68a", "#d48cff", "#ff9f43", "#45dbd4", "#ff8cc0", "#c5e05a"];
const NEUTRAL = "#d5d9e4";

/** Players' names and colours: by team, or in a free-for-all one each. */
export class Roster {
  readonly #players: Map<string, Player & { readonly colour: string }>;
  readonly #teams = new Map<string, string>();

  constructor(readonly players: readonly Player[]) {
    this.#players = new Map(
      players.map((entry, i) => [entry.player, { ...entry, colour: PALETTE[i % PALETTE.length] }]),
    );
    const teams = [...new Set(players.map(({ team }) => team))].filter(Boolean).sort();
    if (teams.length < 2) return;
    const named = (team: string) => (/^red$/i.test(team) ? RED : /^blue$/i.test(team) ? BLUE : "");
    const free = PALETTE.filter((colour) => !teams.some((team) => named(team) === colour));
    let next = 0;
    for (const team of teams) this.#teams.set(team, named(team) || free[next++ % free.length]);
  }

  get hasTeams(): boolean {
    return this.#teams.size > 0;
  }

  nameOf(player: string): string {
    const name = this.#players.get(player)?.name ?? "";
    return name === "" ? player : name;
  }

  /** `team` is the player's at the time, where that is known. */
  colourOf(player: string, team = this.#players.get(player)?.team ?? ""): string {
    return (this.hasTeams ? this.#teams.get(team) : this.#players.get(player)?.colour) ?? NEUTRAL;
  }
}
