import { check, ReelError } from "./error.js";
import * as limits from "./limits.js";
import type { Component, Field, FieldType, Header } from "./match.js";
import { Message } from "./message.js";
import { readTag } from "./notes.js";
import { inflate } from "./zstd.js";

const TYPES = [undefined, "bool", "int", "float", "double", "string", "bytes", "entity"] as const;
const BLENDS = [undefined, "step", "linear", "rotation"] as const;
const BLENDED_ROLES = ["position.x", "position.y", "position.z", "yaw", "pitch"];

/** Reads a packed header, as the service gives it. Throws a `ReelError` if it is not valid. */
export function readHeader(packed: Uint8Array): Header {
  const message = new Message(inflate(packed, limits.MAX_HEADER_BYTES));
  const tickRate = message.double(6) ?? 0;
  check(
    tickRate >= limits.MIN_TICK_RATE && tickRate <= limits.MAX_TICK_RATE,
    `the tick rate ${tickRate} is out of range`,
  );
  const components = message.repeated(7, readComponent);
  check(
    components.length <= limits.MAX_COMPONENTS &&
      components.flatMap(({ fields }) => fields).length <= limits.MAX_FIELDS,
    `the schema has over ${limits.MAX_COMPONENTS} components or ${limits.MAX_FIELDS} fields`,
  );
  return {
    id: message.string(1),
    game: message.string(2),
    map: message.string(3),
    mapVersion: message.string(11),
    build: message.string(4),
    startMs: message.int64(5),
    tickRate,
    tags: new Map(message.repeated(8, readTag)),
    components,
  };
}

function readComponent(message: Message, index: number): Component {
  const component = { name: message.string(1), fields: [] as Field[], index };
  component.fields = message.repeated(2, (field, i) => readField(field, component, i));
  return component;
}

function readField(message: Message, component: Component, index: number): Field {
  const name = message.string(1);
  const role = message.string(7);
  const step = message.double(8);
  check(step === undefined || (step > 0 && step < Infinity), `field "${name}" has a bad step`);
  return {
    name,
    type: typeOf(name, message.natural(2)),
    list: message.bool(3),
    blend: BLENDS.at(message.natural(4)) ?? (BLENDED_ROLES.includes(role) ? "linear" : "step"),
    scale: message.double(5) ?? 1,
    wrap: message.has(6) ? message.int64(6) : undefined,
    step,
    role,
    component,
    index,
  };
}

function typeOf(name: string, number: number): FieldType {
  const type = TYPES.at(number);
  if (type) return type;
  throw new ReelError("newer-version", `field "${name}" has a type that this decoder lacks`);
}
