import type { Scalar, Value } from "../frame.js";
import type { Field } from "../match.js";
import { doubleOf, floatOf, unsigned, type Word } from "../word.js";
import { isText } from "./schema.js";
import { Text } from "./text.js";

/** A summary of the recent residuals, which is the context for the next one. */
export interface ResidualHistory {
  width: number;
  zeros: number;
  negative: number;
}

const NONE: readonly never[] = [];

/** One field of one record, or one element of a list of numbers. */
export class Slot implements ResidualHistory {
  word: Word = 0;
  previous: Word = 0;
  level = 0;
  move = 0;
  moveBefore = 0;
  history = 0;
  mode = 0;
  keptMode = 0;
  quantiser = 0;
  width = 0;
  zeros = 0;
  negative = 0;
  /** A string or bytes is the one text here, or none while it has never been set. */
  texts: readonly Text[] = NONE;
  elements: readonly Slot[] = NONE;

  copy(): Slot {
    const copy = new Slot();
    copy.word = this.word;
    copy.previous = this.previous;
    copy.level = this.level;
    copy.move = this.move;
    copy.moveBefore = this.moveBefore;
    copy.history = this.history;
    copy.mode = this.mode;
    copy.keptMode = this.keptMode;
    copy.quantiser = this.quantiser;
    copy.width = this.width;
    copy.zeros = this.zeros;
    copy.negative = this.negative;
    copy.texts = this.texts;
    if (this.elements.length > 0) copy.elements = this.elements.map((element) => element.copy());
    return copy;
  }

  /** Notes whether it changed on this frame, and gives the new history. */
  updateHistory(changed: number): number {
    this.history = (2 * this.history + changed) & 31;
    return this.history;
  }

  /** What its text or its list adds to the size of its record. */
  extraSize(field: Field): number {
    let size = 8 * this.elements.length;
    for (const text of this.texts) size += text.bytes.length + (field.list ? 4 : 0);
    return size;
  }

  value(field: Field): Value {
    if (!isText(field)) {
      return field.list
        ? this.elements.map((element) => element.#number(field))
        : this.#number(field);
    }
    const scalar = (text: Text) => (field.type === "string" ? text.string : text.bytes);
    return field.list ? this.texts.map(scalar) : scalar(this.texts.at(0) ?? Text.EMPTY);
  }

  #number({ type }: Field): Scalar {
    if (type === "float") return floatOf(this.word);
    if (type === "int") return this.word;
    if (type === "double") return doubleOf(this.word);
    return type === "bool" ? this.word !== 0 : unsigned(this.word);
  }
}
