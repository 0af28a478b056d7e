import type { Entity, Frame } from "../frame.js";
import type { Field, RosterEntry } from "../match.js";

interface Labels {
  readonly name?: string;
  readonly team?: string;
}

/** Works out a roster from frames alone. Like any file's, it does not say when players are away. */
export class RosterTracker {
  /** Each player's latest entry, by id. */
  readonly players = new Map<string, RosterEntry>();

  /** Takes the next frame, and returns the entries that it changes. */
  changesIn(frame: Frame): RosterEntry[] {
    const changes: RosterEntry[] = [];
    for (const [player, labels] of labelsByPlayer(frame)) {
      const before = this.players.get(player);
      const name = labels.name ?? before?.name ?? "";
      const team = labels.team ?? before?.team ?? "";
      if (before?.name === name && before.team === team) continue;
      const entry = { player, name, team, away: false, since: frame.tick };
      this.players.set(player, entry);
      changes.push(entry);
    }
    return changes;
  }
}

function labelsByPlayer({ schema, entities }: Frame): Map<string, Labels> {
  const fields = schema.components.flatMap((component) => component.fields);
  const [ids, names, teams] = ["player", "name", "team"].map((role) =>
    fields.filter((field) => field.role === role),
  );
  const players = new Map<string, Labels>();
  for (const entity of entities.values()) {
    const player = labelOf(entity, ids);
    if (!player) continue;
    const others = players.get(player);
    const name = labelOf(entity, names) ?? others?.name;
    const team = labelOf(entity, teams) ?? others?.team;
    players.set(player, { name, team });
  }
  return players;
}

/** The first of these fields that the entity has, as text, since a game may use numbers. */
function labelOf(entity: Entity, fields: readonly Field[]): string | undefined {
  const value = fields.map((field) => entity.get(field)).find((each) => each !== undefined);
  if (value === undefined) return undefined;
  return String(typeof value === "boolean" ? Number(value) : value);
}
