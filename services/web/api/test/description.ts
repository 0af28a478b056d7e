// Reads docs/openapi.yaml, and checks values against it.

import assert from "node:assert/strict";
import { join } from "node:path";

import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";

import { CHECKOUT } from "../../testing/programs.js";

export interface Schema {
  readonly properties?: Record<string, Schema>;
  readonly items?: Schema;
  readonly allOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly unevaluatedProperties?: boolean;
}

export interface Parameter {
  readonly name: string;
  readonly in: "path" | "query" | "header";
  readonly required?: boolean;
  readonly schema: Schema & { readonly maximum?: number };
}

/** Keyed by media type. */
export type Content = Record<string, { readonly schema?: Schema }>;

export interface DescribedResponse {
  readonly headers?: Record<string, { readonly required?: boolean }>;
  readonly content?: Content;
}

interface OperationObject {
  readonly operationId: string;
  readonly security?: readonly object[];
  readonly parameters?: readonly Parameter[];
  readonly requestBody?: { readonly content: Content };
  /** Keyed by status, or by "default". */
  readonly responses: Partial<Record<string, DescribedResponse>>;
}

export interface Operation extends OperationObject {
  readonly method: string;
  readonly path: string;
  /** Its own, and those of its path. */
  readonly parameters: readonly Parameter[];
}

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"] as const;

type PathItem = Partial<Record<(typeof METHODS)[number], OperationObject>> & {
  readonly parameters?: readonly Parameter[];
};

const validator = new Validator();
export const validation = await validator.validate(join(CHECKOUT, "docs/openapi.yaml"));
const description = validator.resolveRefs();

export const operations = operationsOf(description.paths as Record<string, PathItem>);
export const webhooks = operationsOf(description.webhooks as Record<string, PathItem>);

function operationsOf(paths: Record<string, PathItem>): Operation[] {
  const found: Operation[] = [];
  for (const [path, item] of Object.entries(paths)) {
    for (const method of METHODS) {
      const operation = item[method];
      if (!operation) continue;
      const parameters = [...(item.parameters ?? []), ...(operation.parameters ?? [])];
      found.push({ ...operation, method: method.toUpperCase(), path, parameters });
    }
  }
  return found;
}

export function operationNamed(id: string): Operation {
  const operation = operations.find(({ operationId }) => operationId === id);
  assert.ok(operation, `${id} is not described`);
  return operation;
}

export function queryParametersOf(operation: Operation): Parameter[] {
  return operation.parameters.filter((parameter) => parameter.in === "query");
}

const ajv = new Ajv2020({ allErrors: true, strictTypes: false });

/** Also fails if the value has a property, at any depth, that the schema does not name. */
export function assertFits(value: unknown, schema: Schema, what: string): void {
  const fits = ajv.validate(closed(schema), value);
  assert.ok(fits, `${what} is not as described: ${JSON.stringify(ajv.errors)}`);
}

/** Checks a body's media type, and then the body itself if it has a schema. */
export function assertContent(type: string, text: string, content: Content, what: string): void {
  assert.ok(type in content, `${what} has the type "${type}", which is not described`);
  const { schema } = content[type];
  if (schema) assertFits(JSON.parse(text), schema, what);
}

/** The description leaves its objects open, so that clients accept a later release's members. */
function closed(schema: Schema): Schema {
  return { ...withClosedMembers(schema), unevaluatedProperties: false };
}

/** A branch of `allOf` stays open itself, or it would refuse the other branches' properties. */
function withClosedMembers(schema: Schema): Schema {
  const properties = Object.entries(schema.properties ?? {});
  return {
    ...schema,
    properties: Object.fromEntries(properties.map(([name, member]) => [name, closed(member)])),
    items: schema.items && closed(schema.items),
    allOf: schema.allOf?.map(withClosedMembers),
    oneOf: schema.oneOf?.map(withClosedMembers),
  };
}
