import type { Datum, MatchEvent } from "../match.js";
import { type DatumKind, KINDS, typedDataOf } from "../state/events.js";
import { type DatumModel, FRAME } from "../state/layout.js";
import type { Probabilities } from "../state/range_decoder.js";
import type { World } from "../state/world.js";
import { doubleBits, type Word } from "../word.js";
import type { RangeEncoder } from "./range_encoder.js";
import { textOf, type TextWriter } from "./text_writer.js";

/** Writes what `EventReader` reads. */
export class EventWriter {
  constructor(
    private readonly coder: RangeEncoder,
    private readonly texts: TextWriter,
    private readonly frame: Probabilities,
    private readonly world: World,
  ) {}

  write(events: readonly MatchEvent[]): void {
    const { coder, frame, world } = this;
    coder.number(frame, FRAME.count[world.hadEvents], events.length);
    world.hadEvents = Number(events.length > 0);
    for (const event of events) this.#event(event);
  }

  #event(event: MatchEvent): void {
    const { coder, texts, frame } = this;
    const type = textOf(event.type);
    texts.write(frame, FRAME.type, type);
    const model = FRAME.types[(1 + this.world.dictionary.indexOf(type)) % FRAME.types.length];
    texts.write(frame, model.actor, textOf(event.actor));
    texts.write(frame, model.target, textOf(event.target));
    coder.flag(frame, model.weighted, event.weight !== undefined);
    if (event.weight !== undefined) this.#real(model.weight, event.weight);
    coder.number(frame, model.count, event.data.size);
    for (const [i, { key, kind, value }] of typedDataOf(event).entries()) {
      const datum = model.data[i % model.data.length];
      texts.write(frame, datum.key, textOf(key));
      this.#datum(datum, kind, value);
    }
  }

  #datum(model: DatumModel, kind: DatumKind, value: Datum): void {
    const { coder, frame } = this;
    coder.tree(frame, model.kind, 3, KINDS.indexOf(kind));
    if (kind === "flag") coder.flag(frame, model.flag, value === true);
    if (kind === "integer") coder.signed(frame, model.integer, value as Word);
    if (kind === "real") this.#real(model, value as number);
    if (kind === "text") this.texts.write(frame, model.text, textOf(value as string));
  }

  #real(model: DatumModel, value: number): void {
    this.coder.flag(this.frame, model.narrow, false);
    this.coder.raw(64, doubleBits(value));
  }
}
