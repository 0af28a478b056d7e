// Calls operations as the description spells them, and checks each response against it.

import assert from "node:assert/strict";

import { assertContent, type Operation } from "./description.js";

/** The headers that a client must act on, so they may be sent only where they are described. */
const API_HEADER = /^(content-disposition|link|location|reel-.*|www-authenticate)$/;

export interface Call {
  readonly token?: string;
  /** What to put in the path's placeholders. */
  readonly path?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, string | number | boolean | readonly string[]>>;
  readonly body?: string | Uint8Array<ArrayBuffer>;
}

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

/** Fails if the response is not as described. It follows no redirect. */
export async function send(server: string, operation: Operation, call: Call): Promise<Reply> {
  const response = await fetch(urlOf(server, operation, call), {
    method: operation.method,
    headers: headersOf(operation, call),
    body: call.body,
    redirect: "manual",
    signal: AbortSignal.timeout(20_000),
  });
  const reply = { status: response.status, headers: response.headers, text: await response.text() };
  assertDescribed(operation, reply);
  return reply;
}

function urlOf(server: string, operation: Operation, { path = {}, query = {} }: Call): URL {
  const fill = (_: string, name: string) => encodeURIComponent(path[name]);
  const url = new URL(operation.path.replace(/{(\w+)}/g, fill), server);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) url.searchParams.append(name, String(value));
  }
  return url;
}

function headersOf({ requestBody }: Operation, { token }: Call): Headers {
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (requestBody) headers.set("Content-Type", Object.keys(requestBody.content)[0]);
  return headers;
}

export function assertDescribed({ operationId, responses }: Operation, reply: Reply): void {
  const what = `${operationId}'s ${reply.status}`;
  const described = responses[reply.status] ?? (reply.status >= 400 && responses.default);
  assert.ok(described, `${what} is not described`);

  const headers = Object.entries(described.headers ?? {});
  for (const [name, { required }] of headers) {
    if (required) assert.ok(reply.headers.has(name), `${what} lacks the header ${name}`);
  }
  const names = headers.map(([name]) => name.toLowerCase());
  for (const [name] of reply.headers) {
    if (!API_HEADER.test(name)) continue;
    assert.ok(names.includes(name), `${what} has the header ${name}, which is not described`);
  }

  const type = reply.headers.get("Content-Type") ?? "";
  if (described.content) assertContent(type, reply.text, described.content, what);
  else assert.equal(reply.text, "", `${what} has a body, which is not described`);
}
