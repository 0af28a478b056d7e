import { check } from "../error.js";
import { MAX_EVENT_BYTES, MAX_EVENTS_PER_TICK } from "../limits.js";
import type { Datum, MatchEvent } from "../match.js";
import { doubleOf, shiftLeft } from "../word.js";
import {
  type Probabilities,
  type RangeDecoder,
  type NumberModel,
  within,
} from "./range_decoder.js";
import { type DatumModel, FRAME } from "./layout.js";
import { Text } from "./text.js";
import type { World } from "./world.js";

const DATUM_BYTES = 16;
export const KINDS = ["null", "flag", "integer", "real", "text"] as const;
export type DatumKind = (typeof KINDS)[number];

/** JavaScript cannot tell the real 3.0 from the integer 3, and a copy of an event has to. */
const kindsByEvent = new WeakMap<MatchEvent, readonly DatumKind[]>();

/** An event's data with the kind of each, in order. The event must be from a decoded frame. */
export function typedDataOf(event: MatchEvent): { key: string; kind: DatumKind; value: Datum }[] {
  const kinds = kindsByEvent.get(event) ?? [];
  return Array.from(event.data, ([key, value], i) => ({ key, kind: kinds[i], value }));
}

/** Reads the events that close each frame of one chunk. */
export class EventReader {
  #bytesOfEvent = 0;

  constructor(
    private readonly coder: RangeDecoder,
    private readonly frame: Probabilities,
    private readonly world: World,
  ) {}

  read(tick: number): MatchEvent[] {
    const { coder, frame, world } = this;
    const count = coder.upTo(MAX_EVENTS_PER_TICK, frame, FRAME.count[world.hadEvents]);
    world.hadEvents = Number(count > 0);
    const events: MatchEvent[] = [];
    while (events.length < count) events.push(this.#event(tick));
    return events;
  }

  #event(tick: number): MatchEvent {
    const { coder, frame } = this;
    this.#bytesOfEvent = 0;
    const type = this.#text(FRAME.type);
    const model = FRAME.types[(1 + this.world.dictionary.indexOf(type)) % FRAME.types.length];
    const actor = this.#text(model.actor).string;
    const target = this.#text(model.target).string;
    const weight = coder.flag(frame, model.weighted) ? this.#real(model.weight) : undefined;
    const data = new Map<string, Datum>();
    const kinds = new Map<string, DatumKind>();
    const count = coder.upTo(MAX_EVENT_BYTES / DATUM_BYTES, frame, model.count);
    for (let i = 0; i < count; i++) {
      const datum = model.data[i % model.data.length];
      const key = this.#text(datum.key).string;
      const kind = KINDS[within(0, KINDS.length - 1, coder.tree(frame, datum.kind, 3))];
      data.set(key, this.#datum(datum, kind));
      kinds.set(key, kind);
    }
    const event = { tick, type: type.string, actor, target, weight, data };
    if (count > 0) kindsByEvent.set(event, [...kinds.values()]);
    return event;
  }

  #datum(model: DatumModel, kind: DatumKind): Datum {
    const { coder, frame } = this;
    switch (kind) {
      case "null":
        return null;
      case "flag":
        return coder.flag(frame, model.flag) === 1;
      case "integer":
        return coder.signed(frame, model.integer);
      case "real":
        return this.#real(model);
      case "text":
        return this.#text(model.text).string;
    }
  }

  #real(model: DatumModel): number {
    const { coder } = this;
    const narrow = coder.flag(this.frame, model.narrow);
    return doubleOf(narrow ? shiftLeft(coder.raw(35), 29) : coder.raw(64));
  }

  #text(model: NumberModel): Text {
    const text = this.world.dictionary.read(this.coder, this.frame, this.frame, model, Text.EMPTY);
    this.#bytesOfEvent += text.bytes.length;
    check(this.#bytesOfEvent <= MAX_EVENT_BYTES, "an event is over 16 KiB");
    return text;
  }
}
