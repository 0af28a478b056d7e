import { FRAME } from "../state/layout.js";
import type { NumberModel, Probabilities } from "../state/range_decoder.js";
import { type Dictionary, Text } from "../state/text.js";
import { utf8Bytes } from "./bits.js";
import type { RangeEncoder } from "./range_encoder.js";

export function textOf(value: string | Uint8Array): Text {
  return new Text(typeof value === "string" ? utf8Bytes(value) : value);
}

/** Writes what `Dictionary.read` reads. */
export class TextWriter {
  constructor(
    private readonly coder: RangeEncoder,
    private readonly frame: Probabilities,
    private readonly dictionary: Dictionary,
  ) {}

  write(probabilities: Probabilities, model: NumberModel, text: Text, old = Text.EMPTY): void {
    const { coder, frame, dictionary } = this;
    const index = dictionary.indexOf(text);
    coder.number(probabilities, model, index + 1);
    if (index >= 0) return;

    const { length } = text.bytes;
    const isSameLength = coder.flag(frame, FRAME.sameLength, length === old.bytes.length);
    if (!isSameLength) coder.number(frame, FRAME.length, length);
    let run = 0;
    for (const [i, byte] of text.bytes.entries()) {
      let kept = 0;
      if (i < old.bytes.length) kept = coder.flag(frame, FRAME.kept + run, byte === old.bytes[i]);
      run = (2 * run + kept) & 3;
      if (!kept) coder.tree(frame, FRAME.byte, 8, byte);
    }
    dictionary.add(text);
  }
}
