import type { Frame } from "@reel/decoder";

import type { ActorReader } from "./actor_reader.js";

/** The scores that a game keeps by its own rules, in fields that have the role `score`. */
export interface GameScores {
  readonly byPlayer: ReadonlyMap<string, number>;
  /** Only the teams that have a score of their own. */
  readonly byTeam: ReadonlyMap<string, number>;
}

export const NO_GAME_SCORES: GameScores = { byPlayer: new Map(), byTeam: new Map() };

export function gameScoresIn(frame: Frame, actorReader: ActorReader): GameScores {
  const fields = frame.schema.components
    .flatMap((component) => component.fields)
    .filter(({ role, list }) => role === "score" && !list);
  if (fields.length === 0) return NO_GAME_SCORES;

  const byPlayer = new Map<string, number>();
  for (const { player, score } of actorReader.playersIn(frame).values()) {
    if (score !== undefined) byPlayer.set(player, score);
  }
  const byTeam = new Map<string, number>();
  for (const { id, team, score } of actorReader.objectsIn(frame)) {
    if (score === undefined) continue;
    if (team) {
      byTeam.set(team, score);
      continue;
    }
    // An entity with no team may hold the scores of several, each in a field of the team's name.
    for (const field of fields) {
      const value = Number(frame.entities.get(id)?.get(field)) * field.scale;
      if (Number.isFinite(value)) byTeam.set(field.name, value);
    }
  }
  return { byPlayer, byTeam };
}
