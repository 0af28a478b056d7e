// The service's HTTP API. Addresses are relative, so that the viewer works under any prefix.

import { currentToken } from "./token.js";

export interface Listing {
  readonly match: string;
  readonly game: string;
  readonly map: string;
  readonly start_ms: number | null;
  readonly live: boolean;
  readonly state: "live" | "complete" | "abandoned";
  readonly tick_rate: number;
  readonly first_tick: number | null;
  readonly last_tick: number | null;
  readonly bytes: number;
  readonly windows: number;
}

export interface Info extends Listing {
  readonly tags: Record<string, string>;
  readonly players: readonly { player: string; name: string; team: string }[];
  readonly tracks: readonly { audience: string }[];
  readonly gaps: readonly { from_tick: number; to_tick: number }[];
}

export interface EventJson {
  readonly tick: number;
  readonly type: string;
  readonly actor: string | null;
  readonly target: string | null;
  readonly data?: Record<string, null | boolean | number | string>;
}

export interface HighlightJson {
  readonly player: string;
  readonly from_tick: number;
  readonly to_tick: number;
  readonly title: string;
}

export interface Page<T> {
  readonly items: readonly T[];
  readonly next?: string;
}

export class ApiError extends Error {
  constructor(
    /** 0 if there was no answer. */
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function wantsToken(error: unknown): error is ApiError {
  return error instanceof ApiError && (error.status === 401 || error.status === 403);
}

export function matchPath(id: string): string {
  // A browser would resolve "." and ".." away, however they were escaped.
  return `v1/matches/${id === "." || id === ".." ? "=" : ""}${encodeURIComponent(id)}`;
}

export async function get(url: string, signal: AbortSignal): Promise<Response> {
  const token = currentToken();
  if (token && !/^[!-~]+$/.test(token)) throw new ApiError(401, "that is not a token");
  let response;
  try {
    response = await fetch(url, {
      signal,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
    });
  } catch {
    signal.throwIfAborted();
    throw new ApiError(0, "the service cannot be reached");
  }
  if (response.ok) return response;
  // A proxy's errors are not JSON.
  const body = (await response.json().catch(() => null)) as { error?: string } | null;
  throw new ApiError(response.status, body?.error ?? `the service answered ${response.status}`);
}

export async function getJson<T>(url: string, signal: AbortSignal): Promise<T> {
  return (await (await get(url, signal)).json()) as T;
}

export async function getBody(url: string, signal: AbortSignal) {
  const { body } = await get(url, signal);
  if (!body) throw new ApiError(0, "the service sent nothing");
  return body;
}

export async function getPage<T>(url: string, signal: AbortSignal): Promise<Page<T>> {
  const response = await get(url, signal);
  const next = /<([^>]*)>;\s*rel="next"/.exec(response.headers.get("Link") ?? "")?.[1];
  return {
    items: (await response.json()) as T[],
    next: next && new URL(next, response.url).href,
  };
}

export async function getAll<T>(url: string, signal: AbortSignal): Promise<T[]> {
  const pages: (readonly T[])[] = [];
  for (let next: string | undefined = url; next;) {
    const page: Page<T> = await getPage(next, signal);
    pages.push(page.items);
    next = page.next;
  }
  return pages.flat();
}
