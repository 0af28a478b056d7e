import type { Component, Field, Header } from "../match.js";

/** A header's fields, numbered from 0 across all its components. */
export class Schema {
  readonly components: readonly Component[];
  readonly fields: readonly Field[];
  /** The number of each component's first field. */
  readonly firstField: readonly number[];

  constructor(header: Header) {
    this.components = header.components;
    this.fields = header.components.flatMap(({ fields }) => fields);
    const firstField: number[] = [];
    let next = 0;
    for (const { fields } of header.components) {
      firstField.push(next);
      next += fields.length;
    }
    this.firstField = firstField;
  }
}

export function isReal({ type }: Field): boolean {
  return type === "float" || type === "double";
}

export function isText({ type }: Field): boolean {
  return type === "string" || type === "bytes";
}
