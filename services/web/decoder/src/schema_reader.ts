// Reads the components that a header or a window declares.

import { utf8 } from "./bytes.js";
import { check, ReelError } from "./error.js";
import * as limits from "./limits.js";
import type { FieldName, FieldType, Schema } from "./match.js";
import type { Message } from "./message.js";
import type { ComponentSpec, FieldSpec } from "./schema.js";

export const TYPES = [
  undefined,
  "bool",
  "int",
  "float",
  "double",
  "string",
  "bytes",
  "entity",
] as const;
export const BLENDS = [undefined, "step", "linear", "rotation"] as const;
const BLENDED_ROLES = ["position.x", "position.y", "position.z", "yaw", "pitch"];

export function readComponent(message: Message): ComponentSpec {
  const name = readName(message, 1);
  return { name, fields: message.repeated(2, (field) => readField(field, name)) };
}

/** Throws unless the schema is within the limits, and a name is enough to find each part of it. */
export function checkSchema({ components }: Schema): void {
  check(
    components.length <= limits.MAX_COMPONENTS &&
      components.flatMap(({ fields }) => fields).length <= limits.MAX_FIELDS,
    `the schema has over ${limits.MAX_COMPONENTS} components or ${limits.MAX_FIELDS} fields`,
  );
  checkNames(components, "the schema", "component");
  for (const { name, fields } of components) checkNames(fields, `component "${name}"`, "field");
}

export function defaultBlend(role: string): FieldSpec["blend"] {
  return BLENDED_ROLES.includes(role) ? "linear" : "step";
}

function checkNames(parts: readonly { name: string }[], owner: string, kind: string): void {
  const names = new Set<string>();
  for (const { name } of parts) {
    check(name !== "", `${owner} has a ${kind} with no name`);
    check(!names.has(name), `${owner} has the ${kind} "${name}" twice`);
    names.add(name);
  }
}

function readField(message: Message, component: string): FieldSpec {
  const name = readName(message, 1);
  const role = message.string(7);
  const step = message.double(8);
  check(step === undefined || (step > 0 && step < Infinity), `field "${name}" has a bad step`);
  const formerly = message.repeated(9, (former) => readFormerName(former, component));
  check(
    formerly.length <= limits.MAX_FORMER_NAMES,
    `field "${name}" has over ${limits.MAX_FORMER_NAMES} former names`,
  );
  return {
    name,
    type: typeOf(name, message.natural(2)),
    list: message.bool(3),
    blend: BLENDS.at(message.natural(4)) ?? defaultBlend(role),
    scale: message.double(5) ?? 1,
    wrap: message.has(6) ? message.int64(6) : undefined,
    step,
    role,
    personal: message.bool(10),
    formerly,
  };
}

function readFormerName(message: Message, ownComponent: string): FieldName {
  return { component: readName(message, 1) || ownComponent, name: readName(message, 2) };
}

function readName(message: Message, field: number): string {
  const bytes = message.bytes(field);
  check(bytes.length <= limits.MAX_NAME_BYTES, `a name is over ${limits.MAX_NAME_BYTES} bytes`);
  return utf8(bytes);
}

function typeOf(name: string, number: number): FieldType {
  const type = TYPES.at(number);
  if (type) return type;
  throw new ReelError("newer-version", `field "${name}" has a type that this decoder lacks`);
}
