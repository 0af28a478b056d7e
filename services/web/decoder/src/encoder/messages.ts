// The small messages of match.proto. Those that end in `Field` take the number to nest them under.

import type { Field, MatchEvent, RosterEntry, Schema, TickRange } from "../match.js";
import { BLENDS, defaultBlend, TYPES } from "../schema_reader.js";
import { typedDataOf } from "../state/events.js";
import type { Word } from "../word.js";
import { zigzag } from "./bits.js";
import { doubleField, message, messageField, stringField, varintField } from "./message_writer.js";

export function tickRangeField(number: number, { from, to }: TickRange): Uint8Array {
  return messageField(number, [varintField(1, from), varintField(2, to)]);
}

export function rosterEntryField(number: number, entry: RosterEntry): Uint8Array {
  return messageField(number, [
    stringField(1, entry.player),
    stringField(2, entry.name),
    stringField(3, entry.team),
    varintField(4, entry.since),
    varintField(5, entry.away),
  ]);
}

export function eventField(number: number, event: MatchEvent): Uint8Array {
  const data = typedDataOf(event).map(({ key, kind, value }) =>
    messageField(6, [
      stringField(1, key),
      kind === "flag" && varintField(2, value === true),
      kind === "integer" && varintField(3, zigzag(value as Word)),
      kind === "real" && doubleField(4, value as number),
      kind === "text" && stringField(5, value as string),
    ]),
  );
  return messageField(number, [
    varintField(1, event.tick),
    stringField(2, event.type),
    stringField(3, event.actor),
    stringField(4, event.target),
    event.weight !== undefined && doubleField(5, event.weight),
    ...data,
  ]);
}

/** The `SchemaAdditions` that turn the header's schema into `schema`. It is empty for none. */
export function schemaAdditions(header: Schema, schema: Schema): Uint8Array {
  const additions = schema.components.map(({ name, fields, index }) => {
    const original = header.components.at(index);
    const added = fields.slice(original?.fields.length);
    if (original && added.length === 0) return false;
    return messageField(1, [stringField(1, name), ...added.map((each) => schemaField(2, each))]);
  });
  return message(additions);
}

function schemaField(number: number, field: Field): Uint8Array {
  const { blend, role, scale, wrap, step, component } = field;
  const formerNames = field.formerly.map((former) =>
    messageField(9, [
      former.component !== component.name && stringField(1, former.component),
      stringField(2, former.name),
    ]),
  );
  return messageField(number, [
    stringField(1, field.name),
    varintField(2, TYPES.indexOf(field.type)),
    varintField(3, field.list),
    blend !== defaultBlend(role) && varintField(4, BLENDS.indexOf(blend)),
    scale !== 1 && doubleField(5, scale),
    wrap !== undefined && varintField(6, wrap),
    stringField(7, role),
    step !== undefined && doubleField(8, step),
    ...formerNames,
    varintField(10, field.personal),
  ]);
}
