// Writes Protobuf fields. A message is its fields, joined end to end.
//
// @bufbuild/protobuf has a writer, but in the same module as the reader that the decoder uses. A
// bundler would load both for the viewer's first page.

import { WireType } from "@bufbuild/protobuf/wire";

import { concat } from "../bytes.js";
import { doubleBits, type Word } from "../word.js";
import { bitsOf, bitWidth, littleEndian, utf8Bytes } from "./bits.js";

export function varintField(field: number, value: Word | boolean): Uint8Array {
  const word = typeof value === "boolean" ? Number(value) : value;
  return concat([tag(field, WireType.Varint), varint(word)]);
}

export function fixed32Field(field: number, value: number): Uint8Array {
  return concat([tag(field, WireType.Bit32), littleEndian(value, 4)]);
}

export function fixed64Field(field: number, value: Word): Uint8Array {
  return concat([tag(field, WireType.Bit64), littleEndian(value, 8)]);
}

export function doubleField(field: number, value: number): Uint8Array {
  return fixed64Field(field, doubleBits(value));
}

export function bytesField(field: number, bytes: Uint8Array): Uint8Array {
  return concat([tag(field, WireType.LengthDelimited), varint(bytes.length), bytes]);
}

export function stringField(field: number, text: string): Uint8Array {
  return bytesField(field, utf8Bytes(text));
}

export function messageField(field: number, fields: readonly (Uint8Array | false)[]): Uint8Array {
  return bytesField(field, message(fields));
}

/** Fields that are `false` are left out. */
export function message(fields: readonly (Uint8Array | false)[]): Uint8Array {
  return concat(fields.filter((field) => field !== false));
}

function tag(field: number, type: WireType): Uint8Array {
  return varint(8 * field + type);
}

function varint(word: Word): Uint8Array {
  const length = Math.max(1, Math.ceil(bitWidth(word) / 7));
  return Uint8Array.from({ length }, (_, i) => {
    const digit = bitsOf(word, 7 * i, Math.min(7, 64 - 7 * i));
    return i + 1 < length ? 0x80 | digit : digit;
  });
}
