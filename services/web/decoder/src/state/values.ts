import { check } from "../error.js";
import { MAX_VALUE_BYTES } from "../limits.js";
import type { Field } from "../match.js";
import { add, i32, negate, scaled, shiftLeft, type Word } from "../word.js";
import { type Probabilities, type RangeDecoder, within } from "./range_decoder.js";
import { type Quantiser, levelOf } from "./quantiser.js";
import { FIELD, type ResidualModel } from "./layout.js";
import type { FieldModel, Models } from "./models.js";
import { type FieldParams, Source, type Term } from "./params.js";
import { isText, type WindowSchema } from "./schema.js";
import { type ResidualHistory, Slot } from "./slot.js";
import { Text } from "./text.js";
import type { EntityRecord, World } from "./world.js";

/** Modes below `PREVIOUS` are predictive, and have a residual. The rest name an exact match. */
export const Mode = {
  CONSTANT: 0,
  LINEAR: 1,
  FIRST_PREDICTOR: 2,
  PREVIOUS: 5,
  SUCCESSOR: 6,
  COPY: 7,
  RECENT: 8,
  COMMON: 9,
} as const;

// The contexts that a fresh value has in place of its slot's.
export const FRESH_MODE = 10;
export const FRESH_QUANTISER = 3;
export const FRESH_RESIDUALS = 5;

const BAND_OF_WIDTH = [0, 0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8, 9];

/** The bit width that the next residual is likely to have. */
export function expectedWidth(history: ResidualHistory): number {
  return Math.max(1, history.width >> 1);
}

export function bandFor(model: ResidualModel, width: number): ResidualModel["bands"][number] {
  return model.bands[BAND_OF_WIDTH[Math.min(width, 16)]];
}

/** Reads new values into slots, from one chunk. Fields are given by their numbers. */
export class ValueReader {
  constructor(
    private readonly coder: RangeDecoder,
    private readonly schema: WindowSchema,
    private readonly fieldParams: readonly FieldParams[],
    private readonly models: Models,
    private readonly world: World,
  ) {}

  /** A value is fresh when its entity has just been spawned. */
  read(record: EntityRecord, slot: Slot, number: number, fresh: boolean): void {
    const field = this.schema.fields[number];
    if (!field.list && !isText(field)) {
      this.#scalar(record, slot, number, fresh);
      return;
    }
    const before = slot.extraSize(field);
    const { probabilities } = this.models.field(number);
    if (!isText(field)) {
      slot.elements = this.#numbers(record, slot.elements, number, fresh);
    } else if (field.list) {
      slot.texts = this.#texts(probabilities, slot.texts);
    } else {
      slot.texts = [this.#text(probabilities, slot.texts.at(0) ?? Text.EMPTY)];
    }
    this.world.grow(record, slot.extraSize(field) - before);
  }

  #text(probabilities: Probabilities, old: Text): Text {
    return this.world.dictionary.read(
      this.coder,
      this.models.frame,
      probabilities,
      FIELD.indexOrLength,
      old,
    );
  }

  #texts(probabilities: Probabilities, old: readonly Text[]): Text[] {
    const texts: Text[] = [];
    let size = 0;
    while (this.coder.flag(probabilities, FIELD.longer + Number(texts.length >= old.length))) {
      let text = old.at(texts.length) ?? Text.EMPTY;
      if (this.coder.flag(probabilities, FIELD.element)) text = this.#text(probabilities, text);
      size += 4 + text.bytes.length;
      check(size <= MAX_VALUE_BYTES, "a list is over 1 MiB");
      texts.push(text);
    }
    return texts;
  }

  #numbers(record: EntityRecord, old: readonly Slot[], number: number, fresh: boolean): Slot[] {
    const { probabilities } = this.models.field(number);
    const growth = this.coder.signed(probabilities, FIELD.indexOrLength);
    const size = within(0, MAX_VALUE_BYTES / 8, add(old.length, growth));
    const elements = old.slice(0, size);
    for (let i = 0, before = 0; i < size; i++) {
      const isNew = i >= old.length;
      if (isNew) elements.push(elements.at(-1)?.copy() ?? new Slot());
      const element = elements[i];
      const context = (element.history & 7) + 8 * (before & 3);
      const changed = this.coder.flag(probabilities, FIELD.element + context);
      if (changed) this.#scalar(record, element, number, fresh || isNew);
      before = element.updateHistory(changed);
    }
    return elements;
  }

  #scalar(record: EntityRecord, slot: Slot, number: number, fresh: boolean): void {
    const { type } = this.schema.fields[number];
    const model = this.models.field(number);
    const word =
      type === "bool" ? Number(slot.word === 0) : this.#word(record, slot, number, fresh);
    const level = levelOf(word, type, this.fieldParams[number].point);
    if (fresh) {
      slot.previous = word;
      slot.moveBefore = 0;
      slot.move = 0;
    } else {
      slot.previous = slot.word;
      slot.moveBefore = slot.move;
      slot.move = (level - slot.level) | 0;
      model.peerMove = slot.move;
    }
    slot.word = word;
    slot.level = level;
  }

  #word(record: EntityRecord, slot: Slot, number: number, fresh: boolean): Word {
    const { coder, world } = this;
    const params = this.fieldParams[number];
    const model = this.models.field(number);
    const { probabilities, recent } = model;
    const mode = this.#mode(probabilities, slot, fresh);
    const key = Math.imul(slot.level + Math.imul(0x632be5ab, number), 0x9e3779b1) >>> 20;

    let word: Word;
    let leaving = recent.length - 1; // The entry that makes way for the word at the front.
    switch (mode) {
      case Mode.PREVIOUS:
        word = slot.previous;
        break;
      case Mode.SUCCESSOR:
        word = cutToType(world.successors[key], this.schema.fields[number]);
        break;
      case Mode.COPY: {
        const other = record.slotFor(params.copy?.field);
        word = (params.copy?.previous ? other?.previous : other?.word) ?? 0;
        break;
      }
      case Mode.RECENT:
        leaving = coder.upTo(leaving, probabilities, FIELD.recent[Number(fresh)]);
        word = recent[leaving];
        break;
      case Mode.COMMON:
        word = params.common[coder.upTo(params.common.length - 1, probabilities, FIELD.common)];
        break;
      default: {
        const quantiser = this.#quantiser(probabilities, params, slot, fresh);
        const residual = fresh
          ? this.#residual(
              probabilities,
              FIELD.residuals[FRESH_RESIDUALS],
              model.freshResiduals,
              slot,
            )
          : this.#residual(probabilities, FIELD.residuals[mode], slot, slot);
        word = quantiser.dequantise(
          add(this.#predict(mode, quantiser, record, slot, params, model), residual),
        );
      }
    }

    for (let i = leaving; i > 0; i--) recent[i] = recent[i - 1];
    recent[0] = word;
    if (!fresh) {
      world.successors[key] = word;
      slot.keptMode = Number(mode === slot.mode);
      slot.mode = mode;
    }
    return word;
  }

  #mode(probabilities: Probabilities, slot: Slot, fresh: boolean): number {
    const context = (slot.history & 1) + 2 * slot.keptMode;
    if (!fresh && this.coder.flag(probabilities, FIELD.sameMode[slot.mode] + context))
      return slot.mode;
    const mode = this.coder.tree(probabilities, FIELD.mode[fresh ? FRESH_MODE : slot.mode], 4);
    return within(0, Mode.COMMON, mode);
  }

  #quantiser(
    probabilities: Probabilities,
    { quantisers }: FieldParams,
    slot: Slot,
    fresh: boolean,
  ): Quantiser {
    const finer = FIELD.finer[fresh ? FRESH_QUANTISER : slot.quantiser];
    let index = 0;
    while (index + 1 < quantisers.length && this.coder.flag(probabilities, finer + index)) index++;
    slot.quantiser = index;
    return quantisers[index];
  }

  #residual(
    probabilities: Probabilities,
    model: ResidualModel,
    history: ResidualHistory,
    slot: Slot,
  ): Word {
    const { coder } = this;
    const expected = expectedWidth(history);
    const band = bandFor(model, expected);
    const zero = coder.flag(probabilities, band.zero + history.zeros);
    history.zeros = (2 * history.zeros + zero) & 3;
    if (zero) return 0;

    const wider = coder.flag(probabilities, band.wider);
    let width = Math.min(64, expected + wider);
    for (let i = 0; width !== (wider ? 64 : 1); i++) {
      if (!coder.flag(probabilities, band.further[wider] + Math.min(i, 3))) break;
      width += wider ? 1 : -1;
    }
    history.width = (history.width + 2 * width + 1) >> 1;
    history.negative = coder.flag(
      probabilities,
      model.negative + 2 * history.negative + Number(slot.move < 0),
    );

    let size: Word;
    if (width <= 4) {
      const top = 1 << (width - 1);
      size = top + coder.tree(probabilities, model.exact + top, width - 1);
    } else {
      const topTwoBits = 2 + coder.flag(probabilities, model.secondBit + Math.min(width - 5, 7));
      size = add(shiftLeft(topTwoBits, width - 2), coder.raw(width - 2));
    }
    return history.negative ? negate(size) : size;
  }

  #predict(
    mode: number,
    quantiser: Quantiser,
    record: EntityRecord,
    slot: Slot,
    params: FieldParams,
    model: FieldModel,
  ): Word {
    if (mode < Mode.FIRST_PREDICTOR) {
      if (!quantiser.quantise) {
        return quantiser.indexAfter(mode === Mode.CONSTANT ? 0 : slot.move, slot);
      }
      const index = quantiser.quantise(slot.word);
      if (mode === Mode.CONSTANT) return index;
      return add(index, add(index, negate(quantiser.quantise(slot.previous))));
    }
    const terms = params.predictors.at(mode - Mode.FIRST_PREDICTOR);
    check(terms !== undefined, "a value names a predictor that its field lacks");
    let move = 0;
    for (const term of terms) {
      const source = this.#source(term, record, slot, model);
      move = (move + i32(scaled(source, term.gain, term.shift))) | 0;
    }
    return quantiser.indexAfter(move, slot);
  }

  #source(term: Term, record: EntityRecord, slot: Slot, model: FieldModel): number {
    const other = record.slotFor(term.field);
    switch (term.source) {
      case Source.OTHER_LEVEL:
        return other?.level ?? 0;
      case Source.OTHER_LEVEL_BY_GAP:
        return Math.imul(other?.level ?? 0, this.world.gap);
      case Source.OTHER_MOVE:
        return other && other.history & 1 ? other.move : 0;
      case Source.LEVEL:
        return slot.level;
      case Source.MOVE:
        return slot.move;
      case Source.TIMED_MOVE:
        return i32(scaled(slot.move, this.world.gapRatio, 8));
      case Source.MOVE_BEFORE:
        return slot.moveBefore;
      default:
        return model.peerMove;
    }
  }
}

function cutToType(word: Word, { type }: Field): Word {
  return type === "float" ? i32(word) >>> 0 : word;
}
