import { hasAt } from "../bytes.js";
import type { Scalar, Value } from "../frame.js";
import type { Field } from "../match.js";
import type { WindowState } from "../state/frames.js";
import { FIELD } from "../state/layout.js";
import type { FieldModel } from "../state/models.js";
import { levelOf } from "../state/quantiser.js";
import type { Probabilities } from "../state/range_decoder.js";
import { isText } from "../state/schema.js";
import { Slot } from "../state/slot.js";
import { Text } from "../state/text.js";
import { bandFor, expectedWidth, Mode } from "../state/values.js";
import { FRESH_MODE, FRESH_QUANTISER, FRESH_RESIDUALS } from "../state/values.js";
import { add, doubleBits, floatBits, negate, toWord, type Word } from "../word.js";
import { bitsOf, bitWidth } from "./bits.js";
import type { RangeEncoder } from "./range_encoder.js";
import { textOf, type TextWriter } from "./text_writer.js";

type TextValue = string | Uint8Array;

export function isSameValue(a: Value, b: Value): boolean {
  if (typeof a !== "object" || typeof b !== "object") return Object.is(a, b);
  if (a.length !== b.length) return false;
  if (a instanceof Uint8Array) return hasAt(a, 0, b as Uint8Array);
  return a.every((element, i) => isSameValue(element, b[i]));
}

/**
 * Writes what `ValueReader` reads, as far as fresh values go. Each number is predicted to be what
 * its slot held before. Fields are given by their numbers.
 */
export class ValueWriter {
  constructor(
    private readonly coder: RangeEncoder,
    private readonly texts: TextWriter,
    private readonly window: WindowState,
  ) {}

  /** The value must differ from the slot's, which it then replaces. */
  write(slot: Slot, number: number, value: Value): void {
    const field = this.window.schema.fields[number];
    const { probabilities } = this.window.models.field(number);
    if (isText(field) && field.list) {
      slot.texts = this.#texts(probabilities, slot.texts, value as TextValue[]);
    } else if (isText(field)) {
      slot.texts = [this.#text(probabilities, slot.texts.at(0), value as TextValue)];
    } else if (field.list) {
      slot.elements = this.#numbers(slot.elements, number, value as Scalar[]);
    } else {
      this.#scalar(slot, number, value as Scalar);
    }
  }

  #text(probabilities: Probabilities, old: Text | undefined, value: TextValue): Text {
    const text = textOf(value);
    this.texts.write(probabilities, FIELD.indexOrLength, text, old);
    return text;
  }

  #texts(probabilities: Probabilities, old: readonly Text[], values: readonly TextValue[]): Text[] {
    const { coder } = this;
    const texts = values.map((value, i) => {
      coder.flag(probabilities, FIELD.longer + Number(i >= old.length), true);
      const before = old.at(i) ?? Text.EMPTY;
      const isSame = isSameValue(before.bytes, textOf(value).bytes);
      coder.flag(probabilities, FIELD.element, !isSame);
      return isSame ? before : this.#text(probabilities, before, value);
    });
    coder.flag(probabilities, FIELD.longer + Number(values.length >= old.length), false);
    return texts;
  }

  #numbers(old: readonly Slot[], number: number, values: readonly Scalar[]): Slot[] {
    const field = this.window.schema.fields[number];
    const { probabilities } = this.window.models.field(number);
    this.coder.signed(probabilities, FIELD.indexOrLength, values.length - old.length);
    const elements = old.slice(0, values.length);
    let before = 0;
    for (const [i, value] of values.entries()) {
      if (i >= old.length) elements.push(elements.at(-1)?.copy() ?? new Slot());
      const element = elements[i];
      const context = (element.history & 7) + 8 * (before & 3);
      const differs = wordOf(field, value) !== element.word;
      const changed = this.coder.flag(probabilities, FIELD.element + context, differs);
      if (changed) this.#scalar(element, number, value);
      before = element.updateHistory(changed);
    }
    return elements;
  }

  #scalar(slot: Slot, number: number, value: Scalar): void {
    const field = this.window.schema.fields[number];
    const word = wordOf(field, value);
    // A bool that changes can only flip.
    if (field.type !== "bool") this.#word(slot, number, word, Number(value));
    slot.word = word;
    slot.level = levelOf(word, field.type, this.window.fieldParams[number].point);
  }

  /** Uses the coarsest quantiser that holds the word exactly. The last holds every word. */
  #word(slot: Slot, number: number, word: Word, value: number): void {
    const { coder, window } = this;
    const { quantisers } = window.fieldParams[number];
    const { step = 1 } = window.schema.fields[number];
    const model = window.models.field(number);
    coder.tree(model.probabilities, FIELD.mode[FRESH_MODE], 4, Mode.CONSTANT);
    for (const [i, quantiser] of quantisers.entries()) {
      const index = quantiser.quantise?.(word) ?? Math.round(value / step);
      const isExact = quantiser.dequantise(index) === word;
      if (i + 1 < quantisers.length) {
        coder.flag(model.probabilities, FIELD.finer[FRESH_QUANTISER] + i, !isExact);
      }
      if (!isExact) continue;
      const prediction = quantiser.quantise?.(slot.word) ?? quantiser.indexAfter(0, slot);
      this.#residual(model, add(index, negate(prediction)));
      return;
    }
  }

  #residual({ probabilities, freshResiduals: history }: FieldModel, residual: Word): void {
    const { coder } = this;
    const model = FIELD.residuals[FRESH_RESIDUALS];
    const expected = expectedWidth(history);
    const band = bandFor(model, expected);
    const zero = coder.flag(probabilities, band.zero + history.zeros, residual === 0);
    history.zeros = (2 * history.zeros + zero) & 3;
    if (zero) return;

    const size = residual < 0 ? negate(residual) : residual;
    const width = bitWidth(size);
    const wider = coder.flag(probabilities, band.wider, width > expected);
    const steps = wider ? width - expected - 1 : expected - width;
    const isAtLimit = width === (wider ? 64 : 1);
    for (let i = 0; i < (isAtLimit ? steps : steps + 1); i++) {
      coder.flag(probabilities, band.further[wider] + Math.min(i, 3), i < steps);
    }
    history.width = (history.width + 2 * width + 1) >> 1;
    const signContext = 2 * history.negative;
    history.negative = coder.flag(probabilities, model.negative + signContext, residual < 0);

    if (width <= 4) {
      coder.tree(probabilities, model.exact + (1 << (width - 1)), width - 1, size);
    } else {
      const hasSecondBit = bitsOf(size, width - 2, 1) === 1;
      coder.flag(probabilities, model.secondBit + Math.min(width - 5, 7), hasSecondBit);
      coder.raw(width - 2, size);
    }
  }
}

function wordOf({ type }: Field, value: Scalar): Word {
  if (type === "float") return floatBits(Number(value));
  if (type === "double") return doubleBits(Number(value));
  return typeof value === "bigint" ? toWord(value) : Number(value);
}
