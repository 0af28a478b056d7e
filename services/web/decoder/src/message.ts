import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

import { NO_BYTES, utf8, viewOf } from "./bytes.js";
import { check, parsing } from "./error.js";
import { MAX_MESSAGE_VALUES } from "./limits.js";

type Raw = bigint | Uint8Array;

/** A Protobuf message, read by field number. An absent field gives its type's default. */
export class Message {
  readonly #fields = new Map<number, Raw[]>();

  constructor(
    bytes: Uint8Array,
    private readonly budget = { values: MAX_MESSAGE_VALUES },
  ) {
    const reader = new BinaryReader(bytes);
    parsing("a message", () => {
      while (reader.pos < reader.len) {
        const [number, type] = reader.tag();
        const value = this.#read(reader, type);
        const values = this.#fields.get(number);
        if (values) values.push(value);
        else this.#fields.set(number, [value]);
      }
    });
  }

  has(field: number): boolean {
    return this.#fields.has(field);
  }

  uint64(field: number): bigint {
    const value = this.#fields.get(field)?.at(-1) ?? 0n;
    check(typeof value === "bigint", "a message has bytes in place of a number");
    return value;
  }

  /** A tick, a count or an enum. */
  natural(field: number): number {
    return toNatural(this.uint64(field));
  }

  int64(field: number): number {
    return Number(BigInt.asIntN(64, this.uint64(field)));
  }

  bool(field: number): boolean {
    return this.uint64(field) !== 0n;
  }

  double(field: number): number | undefined {
    if (!this.has(field)) return undefined;
    const view = viewOf(new Uint8Array(8));
    view.setBigUint64(0, this.uint64(field));
    return view.getFloat64(0);
  }

  bytes(field: number): Uint8Array {
    return this.repeatedBytes(field).at(-1) ?? NO_BYTES;
  }

  string(field: number): string {
    return utf8(this.bytes(field));
  }

  /** Reads bytes from within this message as a message of their own. */
  nested(bytes: Uint8Array): Message {
    return new Message(bytes, this.budget);
  }

  optional<T>(field: number, read: (message: Message) => T): T | undefined {
    return this.has(field) ? read(this.nested(this.bytes(field))) : undefined;
  }

  repeated<T>(field: number, read: (message: Message, index: number) => T): T[] {
    return this.repeatedBytes(field).map((bytes, i) => read(this.nested(bytes), i));
  }

  repeatedBytes(field: number): Uint8Array[] {
    const values = this.#fields.get(field) ?? [];
    check(
      values.every((value) => typeof value !== "bigint"),
      "a message has a number in place of bytes",
    );
    return values;
  }

  /** Packed or not. */
  repeatedNaturals(field: number): number[] {
    return (this.#fields.get(field) ?? []).flatMap((value) => {
      if (typeof value === "bigint") return toNatural(value);
      const reader = new BinaryReader(value);
      const numbers: number[] = [];
      parsing("a message", () => {
        while (reader.pos < reader.len) {
          this.#spend();
          numbers.push(toNatural(BigInt(reader.uint64())));
        }
      });
      return numbers;
    });
  }

  #read(reader: BinaryReader, type: WireType): Raw {
    this.#spend();
    if (type === WireType.Varint) return BigInt(reader.uint64());
    if (type === WireType.Bit64) return BigInt(reader.fixed64());
    if (type === WireType.Bit32) return BigInt(reader.fixed32());
    check(type === WireType.LengthDelimited, "a message has a group");
    return reader.bytes();
  }

  #spend(): void {
    this.budget.values--;
    check(this.budget.values >= 0, `a message has over ${MAX_MESSAGE_VALUES} values`);
  }
}

function toNatural(value: bigint): number {
  check(value <= Number.MAX_SAFE_INTEGER, "a tick or a count is out of range");
  return Number(value);
}
