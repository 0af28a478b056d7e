import { hasAt, NO_BYTES, utf8 } from "../bytes.js";
import { MAX_VALUE_BYTES } from "../limits.js";
import type { Probabilities, RangeDecoder, NumberModel } from "./range_decoder.js";
import { FRAME } from "./layout.js";

const DICTIONARY_CAPACITY = 255;
const MAX_DICTIONARY_TEXT_BYTES = 256;

/** A string or bytes. The dictionary holds both, and does not know which is which. */
export class Text {
  static readonly EMPTY = new Text(NO_BYTES);

  #string?: string;

  constructor(readonly bytes: Uint8Array) {}

  get string(): string {
    this.#string ??= utf8(this.bytes);
    return this.#string;
  }
}

/** Recent texts, which cost only their index to code again. */
export class Dictionary {
  constructor(
    private readonly texts: Text[] = [],
    private added = 0,
  ) {}

  copy(): Dictionary {
    return new Dictionary([...this.texts], this.added);
  }

  indexOf({ bytes }: Text): number {
    return this.texts.findIndex(
      (text) => text.bytes.length === bytes.length && hasAt(text.bytes, 0, bytes),
    );
  }

  /** Takes a text that has been coded as a literal, unless it is too long to keep. */
  add(text: Text): void {
    if (text.bytes.length > MAX_DICTIONARY_TEXT_BYTES) return;
    this.texts[this.added % DICTIONARY_CAPACITY] = text;
    this.added++;
  }

  /** `frame` is the frame's model, which codes a text that is not here as a literal. */
  read(
    coder: RangeDecoder,
    frame: Probabilities,
    probabilities: Probabilities,
    model: NumberModel,
    old: Text,
  ): Text {
    const known = coder.upTo(this.texts.length, probabilities, model);
    if (known !== 0) return this.texts[known - 1];

    const size = coder.flag(frame, FRAME.sameLength)
      ? old.bytes.length
      : coder.upTo(MAX_VALUE_BYTES, frame, FRAME.length);
    const bytes = new Uint8Array(size);
    for (let i = 0, run = 0; i < size; i++) {
      const kept = i < old.bytes.length ? coder.flag(frame, FRAME.kept + run) : 0;
      run = (2 * run + kept) & 3;
      bytes[i] = kept ? old.bytes[i] : coder.tree(frame, FRAME.byte, 8);
    }
    const text = new Text(bytes);
    this.add(text);
    return text;
  }
}
