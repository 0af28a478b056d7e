import { type Header, readHeader, readResponses } from "@reel/decoder";

import { ApiClient, ApiError, matchPath } from "../api.js";
import type { EventJson, HighlightJson, MatchInfo, RosterJson } from "../api.js";
import { sleep } from "../sleep.js";
import { type Match, type MatchMetadata, type PackedWindow, WindowCache } from "./match.js";
import {
  EMPTY_METADATA,
  withHighlights,
  withIndex,
  withInfo,
  withRuns,
} from "./metadata_updates.js";
import { StreamSplitter } from "./stream_splitter.js";

const POLL_MS = 2000;
const RETRY_MS = 1000;
const MAX_HIGHLIGHTS = 10;
const PAGE_SIZE = 1000;
/** How far behind the live edge to play, until the stream reports how often it sends. */
const DEFAULT_LIVE_LAG_SECONDS = 0.5;
/** After that, the lag is this margin plus this many of the stream's periods. */
const LIVE_LAG_MARGIN_SECONDS = 0.3;
const LIVE_LAG_PERIODS = 1.5;

/**
 * A match on the service. Windows are fetched one at a time from cacheable URLs. Only the open
 * window of a live match is streamed.
 */
export class RemoteMatch implements Match {
  metadata: MatchMetadata;
  error?: Error;
  liveLagSeconds = DEFAULT_LIVE_LAG_SECONDS;

  readonly #windows = new WindowCache();
  #stream?: AbortController;
  #playheadTick = Infinity;
  /** The metadata as it was when the events, roster and highlights were last requested. */
  #metadataAtLastIndex?: MatchMetadata;

  private constructor(
    private readonly path: string,
    readonly header: Header,
    private info: MatchInfo,
    windows: readonly number[],
    private readonly client: ApiClient,
  ) {
    this.metadata = withInfo(EMPTY_METADATA, info, windows);
    client.signal.addEventListener("abort", () => this.#stream?.abort());
    void this.#poll();
  }

  /** The match keeps making requests until the client's signal is aborted. */
  static async open(id: string, client: ApiClient): Promise<RemoteMatch> {
    const path = matchPath(id);
    const [header, info, early] = await Promise.all([
      getHeader(path, client),
      client.getJson<MatchInfo>(path),
      getWindows(path, client),
    ]);
    // A live match may have begun a new window between the responses.
    const windows = early.length < info.windows ? await getWindows(path, client) : early;
    return new RemoteMatch(path, header, info, windows, client);
  }

  window(tick: number): PackedWindow {
    return this.#windows.getOrLoad(tick, (window) => {
      const isOpen = this.metadata.state === "live" && tick === this.metadata.windows.at(-1);
      if (isOpen) void this.#streamFrom(tick);
      else void this.#fetchWindow(tick, window);
    });
  }

  setPlayhead(tick: number): void {
    this.#playheadTick = tick;
  }

  get privateAudiences(): string[] {
    const audiences = new Set(this.info.tracks.map((track) => track.audience));
    return [...audiences].filter((audience) => audience !== "all");
  }

  async levelFile(tick?: number): Promise<ArrayBuffer | undefined> {
    const query = tick === undefined ? "" : `?tick=${tick}`;
    try {
      const response = await this.client.get(`${this.path}/map.glb${query}`);
      return await response.arrayBuffer();
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return undefined;
      throw error;
    }
  }

  async download(audience: string): Promise<Blob> {
    const query = new URLSearchParams({ audience }).toString();
    const response = await this.client.get(`${this.path}/replay.reel?${query}`);
    return response.blob();
  }

  async #fetchWindow(tick: number, window: PackedWindow): Promise<void> {
    await this.#tryRequest(async () => {
      const body = await this.client.getBody(`${this.path}/windows/${tick}`);
      for await (const { runs, damage } of readResponses(body)) {
        window.runs.push(...runs);
        window.damage.push(...damage);
      }
      window.complete = true;
    });
    if (window.complete) return;
    // The request failed. Evicting the window makes the next call of `window` try again.
    await sleep(RETRY_MS, this.client.signal);
    this.#evict(tick, window);
  }

  async #streamFrom(from: number): Promise<void> {
    this.#stream?.abort();
    const stream = new AbortController();
    this.#stream = stream;
    const unfinished = new Map([[from, this.window(from)]]);
    const splitter = new StreamSplitter((tick) => {
      const window = this.#windows.getOrLoad(tick, () => undefined);
      unfinished.set(tick, window);
      return window;
    });

    await this.#tryRequest(async () => {
      const client = new ApiClient(this.client.token, stream.signal);
      const body = await client.getBody(`${this.path}/stream?from=${from}`);
      for await (const response of readResponses(body)) {
        this.error = undefined;
        const period = response.clip?.livePeriodSeconds;
        if (period !== undefined) {
          this.liveLagSeconds = LIVE_LAG_MARGIN_SECONDS + LIVE_LAG_PERIODS * period;
        }
        splitter.add(response);
        this.metadata = withRuns(this.metadata, response.runs);
        for (const [tick, { complete }] of unfinished) {
          if (complete) unfinished.delete(tick);
        }
        const hasLeftLiveEdge = this.#playheadTick < (this.metadata.windows.at(-2) ?? 0);
        if (hasLeftLiveEdge) stream.abort();
      }
    }, stream.signal);

    if (this.#stream === stream) this.#stream = undefined;
    if (!stream.signal.aborted) {
      await this.#tryRequest(() => this.#refresh());
      if (this.metadata.state === "live") await sleep(RETRY_MS, this.client.signal);
    }
    // An unfinished window is loaded afresh when it is next needed: by a new stream if the match
    // is still live, and otherwise by a plain request.
    for (const [tick, window] of unfinished) {
      if (!window.complete) this.#evict(tick, window);
    }
  }

  async #poll(): Promise<void> {
    await this.#tryRequest(() => this.#loadIndex());
    while (!this.client.signal.aborted && this.#mayChange()) {
      await sleep(POLL_MS, this.client.signal);
      if (!this.#stream || !this.#isIndexCurrent()) await this.#tryRequest(() => this.#refresh());
    }
  }

  /** An abandoned match may change too, since it is live again as soon as a recorder returns. */
  #mayChange(): boolean {
    return this.metadata.state !== "complete" || !this.#isIndexCurrent();
  }

  #isIndexCurrent(): boolean {
    const { state, windows } = this.metadata;
    const indexed = this.#metadataAtLastIndex;
    return indexed?.state === state && indexed.windows.length === windows.length;
  }

  async #refresh(): Promise<void> {
    const info = await this.client.getJson<MatchInfo>(this.path);
    const windowsChanged = info.windows !== this.info.windows || info.state !== this.info.state;
    const windows = windowsChanged ? await getWindows(this.path, this.client) : [];
    if (this.metadata.state === "abandoned" && info.last_tick !== this.info.last_tick) {
      // The last window was assumed to be complete, but it may have grown.
      this.#windows.delete(this.metadata.windows.at(-1) ?? -1);
    }
    this.info = info;
    this.metadata = withInfo(this.metadata, info, windows);
    if (!this.#isIndexCurrent()) await this.#loadIndex();
  }

  /** Loads the events, the roster and the highlights. */
  async #loadIndex(): Promise<void> {
    const before = this.metadata;
    const { client, path } = this;
    const [events, roster] = await Promise.all([
      client.getPages<EventJson>(`${path}/events?page_size=${PAGE_SIZE}`),
      client.getPages<RosterJson>(`${path}/roster?page_size=${PAGE_SIZE}`),
    ]);
    this.metadata = withIndex(this.metadata, events.items, roster.items);
    const best = await client.getJson<HighlightJson[]>(`${path}/highlights?top=${MAX_HIGHLIGHTS}`);
    this.metadata = withHighlights(this.metadata, best);
    this.#metadataAtLastIndex = before;
  }

  /** Runs a request and records its outcome in `error`. It never throws. */
  async #tryRequest(request: () => Promise<void>, signal = this.client.signal): Promise<void> {
    try {
      await request();
      this.error = undefined;
    } catch (error) {
      if (!signal.aborted) this.error = error instanceof Error ? error : new Error(String(error));
    }
  }

  #evict(tick: number, window: PackedWindow): void {
    if (this.#windows.get(tick) === window) this.#windows.delete(tick);
  }
}

export async function getHeader(path: string, client: ApiClient): Promise<Header> {
  const response = await client.get(`${path}/header`);
  return readHeader(new Uint8Array(await response.arrayBuffer()));
}

async function getWindows(path: string, client: ApiClient): Promise<number[]> {
  const windows = await client.getJson<{ tick: number }[]>(`${path}/windows`);
  return windows.map(({ tick }) => tick);
}
