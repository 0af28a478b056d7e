// The small messages of match.proto, which chunks' notes, the index and clips are made of.

import type { Datum, MatchEvent, RosterEntry, TickRange, Track } from "./match.js";
import type { Message } from "./message.js";
import { toWord, unzigzag } from "./word.js";

const KINDS = ["state", "bytes"] as const;

export function readTag(message: Message): [string, string] {
  return [message.string(1), message.string(2)];
}

export function readTickRange(message: Message): TickRange {
  return { from: message.natural(1), to: message.natural(2) };
}

export function readTrack(message: Message): Track {
  return {
    id: message.natural(1),
    name: message.string(2),
    kind: KINDS.at(message.natural(3)) ?? "other",
    audience: message.string(4),
  };
}

export function readRosterEntry(message: Message): RosterEntry {
  return {
    player: message.string(1),
    name: message.string(2),
    team: message.string(3),
    since: message.natural(4),
    away: message.bool(5),
  };
}

export function readEvent(message: Message): MatchEvent {
  return {
    tick: message.natural(1),
    type: message.string(2),
    actor: message.string(3),
    target: message.string(4),
    weight: message.double(5),
    data: new Map(message.repeated(6, (datum) => [datum.string(1), readDatum(datum)])),
  };
}

function readDatum(message: Message): Datum {
  if (message.has(2)) return message.bool(2);
  if (message.has(3)) return unzigzag(toWord(message.uint64(3)));
  return message.double(4) ?? (message.has(5) ? message.string(5) : null);
}
