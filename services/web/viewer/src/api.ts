// A client for the service's HTTP API. URLs are relative, so the viewer works under any
// prefix.

export interface MatchSummary {
  readonly match: string;
  readonly game: string;
  readonly map: string;
  /** When the game says that it began, or else when it first reached the service. */
  readonly played_ms: number;
  readonly live: boolean;
  readonly state: "live" | "complete" | "abandoned";
  readonly tick_rate: number;
  readonly first_tick: number | null;
  readonly last_tick: number | null;
  readonly bytes: number;
  readonly windows: number;
}

export interface MatchInfo extends MatchSummary {
  readonly tags: Record<string, string>;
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

export interface RosterJson {
  readonly tick: number;
  readonly player: string;
  readonly name: string;
  readonly team: string;
  readonly away: boolean;
}

export interface HighlightJson {
  readonly player: string;
  readonly from_tick: number;
  readonly to_tick: number;
  readonly title: string;
  readonly events: readonly EventJson[];
}

export interface Pages<T> {
  readonly items: readonly T[];
  readonly hasMore: boolean;
}

export class ApiError extends Error {
  constructor(
    /** The HTTP status, or 0 if there was no response. */
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Whether the service refused a request because its token was missing or not good enough. */
export function isAuthError(error: unknown): error is ApiError {
  return error instanceof ApiError && (error.status === 401 || error.status === 403);
}

export function matchPath(id: string): string {
  // A browser would resolve "." and ".." away, however they were escaped.
  const prefix = id === "." || id === ".." ? "=" : "";
  return `v1/matches/${prefix}${encodeURIComponent(id)}`;
}

const PRINTABLE_ASCII = /^[!-~]+$/;

/** Makes requests with an optional token, until `signal` is aborted. Failures throw `ApiError`. */
export class ApiClient {
  constructor(
    readonly token: string | undefined,
    readonly signal: AbortSignal,
  ) {}

  get(url: string): Promise<Response> {
    return this.send("GET", url);
  }

  /** The body's own type is sent as the `Content-Type`. */
  async send(method: string, url: string, body?: Blob): Promise<Response> {
    const { token, signal } = this;
    if (token && !PRINTABLE_ASCII.test(token)) throw new ApiError(401, "that is not a token");
    let response;
    try {
      response = await fetch(url, {
        method,
        body,
        signal,
        headers: token ? { Authorization: `Bearer ${token}` } : {},
      });
    } catch {
      signal.throwIfAborted();
      throw new ApiError(0, "the service cannot be reached");
    }
    if (response.ok) return response;
    // A proxy's errors are not JSON.
    const answer = (await response.json().catch(() => null)) as { error?: string } | null;
    throw new ApiError(response.status, answer?.error ?? `the service answered ${response.status}`);
  }

  async getJson<T>(url: string): Promise<T> {
    const response = await this.get(url);
    return (await response.json()) as T;
  }

  async getBody(url: string): Promise<ReadableStream<Uint8Array>> {
    const { body } = await this.get(url);
    if (!body) throw new ApiError(0, "the service sent nothing");
    return body;
  }

  /**
   * Gets the first `count` pages of a list. Empty pages, which a search may return, do not count.
   */
  async getPages<T>(url: string, count = Infinity): Promise<Pages<T>> {
    const pages: T[][] = [];
    let next: string | undefined = url;
    while (next && pages.length < count) {
      const response = await this.get(next);
      const items = (await response.json()) as T[];
      if (items.length > 0) pages.push(items);
      const link = /<([^>]*)>;\s*rel="next"/.exec(response.headers.get("Link") ?? "");
      next = link ? new URL(link[1], response.url).href : undefined;
    }
    return { items: pages.flat(), hasMore: next !== undefined };
  }
}
