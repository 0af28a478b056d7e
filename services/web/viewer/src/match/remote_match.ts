import { type Header, readHeader, readResponses } from "@reel/decoder";

import { Client, matchPath } from "../api.js";
import type { EventJson, HighlightJson, Info, RosterJson } from "../api.js";
import { pause } from "../sleep.js";
import { type Facts, type Match, type PackedWindow, WindowCache } from "./match.js";
import { NO_FACTS, withHighlights, withIndex, withInfo, withRuns } from "./metadata_updates.js";
import { StreamSorter } from "./stream_splitter.js";

const POLL_MS = 2000;
const RETRY_MS = 1000;
const HIGHLIGHTS = 10;
const PAGE_SIZE = 1000;

/**
 * A match of the service's. Windows come one by one from addresses that a cache can keep, and only
 * the open window of a live match comes by the stream.
 */
export class ServedMatch implements Match {
  facts: Facts;
  trouble?: Error;
  liveLagSeconds = 0.5;

  readonly #windows = new WindowCache();
  #stream?: AbortController;
  #playhead = Infinity;
  /** How the match stood when its events, roster and highlights were last listed. */
  #listed?: Facts;

  private constructor(
    private readonly path: string,
    readonly header: Header,
    private info: Info,
    windows: readonly number[],
    private readonly client: Client,
  ) {
    this.facts = withInfo(NO_FACTS, info, windows);
    client.signal.addEventListener("abort", () => this.#stream?.abort());
    void this.#keepUp();
  }

  /** It makes requests until the client's signal is aborted. */
  static async open(id: string, client: Client): Promise<ServedMatch> {
    const path = matchPath(id);
    const [packed, info, early] = await Promise.all([
      client.get(`${path}/header`).then((response) => response.arrayBuffer()),
      client.getJson<Info>(path),
      getWindows(path, client),
    ]);
    // A live match may have begun a window between those two answers.
    const windows = early.length < info.windows ? await getWindows(path, client) : early;
    return new ServedMatch(path, readHeader(new Uint8Array(packed)), info, windows, client);
  }

  window(tick: number): PackedWindow {
    return this.#windows.obtain(tick, (window) => {
      const isOpen = this.facts.state === "live" && tick === this.facts.windows.at(-1);
      void (isOpen ? this.#follow(tick) : this.#fetch(tick, window));
    });
  }

  playingAt(tick: number): void {
    this.#playhead = tick;
  }

  get privateAudiences(): string[] {
    const audiences = new Set(this.info.tracks.map((track) => track.audience));
    return [...audiences].filter((audience) => audience !== "all");
  }

  async download(audience: string): Promise<Blob> {
    const query = new URLSearchParams({ audience }).toString();
    return (await this.client.get(`${this.path}/replay.reel?${query}`)).blob();
  }

  async #fetch(tick: number, window: PackedWindow): Promise<void> {
    await this.#attempt(async () => {
      const body = await this.client.getBody(`${this.path}/windows/${tick}`);
      for await (const { runs, damage } of readResponses(body)) {
        window.runs.push(...runs);
        window.damage.push(...damage);
      }
      window.complete = true;
    });
    if (window.complete) return;
    await pause(RETRY_MS, this.client.signal);
    this.#forget(tick, window);
  }

  async #follow(from: number): Promise<void> {
    this.#stream?.abort();
    const stream = (this.#stream = new AbortController());
    const windows = new Map([[from, this.window(from)]]);
    const sorter = new StreamSorter((tick) => {
      const window = this.#windows.obtain(tick, () => undefined);
      windows.set(tick, window);
      return window;
    });

    await this.#attempt(async () => {
      const client = new Client(this.client.token, stream.signal);
      const body = await client.getBody(`${this.path}/stream?from=${from}`);
      for await (const response of readResponses(body)) {
        this.trouble = undefined;
        const period = response.clip?.livePeriodSeconds;
        if (period !== undefined) this.liveLagSeconds = 0.3 + 1.5 * period;
        sorter.add(response);
        this.facts = withRuns(this.facts, response.runs);
        for (const [tick, { complete }] of windows) if (complete) windows.delete(tick);
        if (this.#playhead < (this.facts.windows.at(-2) ?? 0)) stream.abort();
      }
    }, stream.signal);

    // Whatever is unfinished is loaded afresh when it is next asked for: by another stream if the
    // match is still live, and else as a window.
    if (this.#stream === stream) this.#stream = undefined;
    if (!stream.signal.aborted) {
      await this.#attempt(() => this.#refresh());
      if (this.facts.state === "live") await pause(RETRY_MS, this.client.signal);
    }
    for (const [tick, window] of windows) if (!window.complete) this.#forget(tick, window);
  }

  async #keepUp(): Promise<void> {
    await this.#attempt(() => this.#list());
    // An abandoned match is live again as soon as a recorder is heard.
    while (!this.client.signal.aborted && (this.facts.state !== "complete" || !this.#isListed())) {
      await pause(POLL_MS, this.client.signal);
      if (!this.#stream || !this.#isListed()) await this.#attempt(() => this.#refresh());
    }
  }

  #isListed(): boolean {
    const { state, windows } = this.facts;
    return this.#listed?.state === state && this.#listed.windows.length === windows.length;
  }

  async #refresh(): Promise<void> {
    const info = await this.client.getJson<Info>(this.path);
    const grown = info.windows !== this.info.windows || info.state !== this.info.state;
    const windows = grown ? await getWindows(this.path, this.client) : [];
    if (this.facts.state === "abandoned" && info.last_tick !== this.info.last_tick) {
      // Its last window was taken to be complete, and may have grown.
      this.#windows.delete(this.facts.windows.at(-1) ?? -1);
    }
    this.info = info;
    this.facts = withInfo(this.facts, info, windows);
    if (!this.#isListed()) await this.#list();
  }

  async #list(): Promise<void> {
    const before = this.facts;
    const { client, path } = this;
    const [events, roster] = await Promise.all([
      client.getPages<EventJson>(`${path}/events?page_size=${PAGE_SIZE}`),
      client.getPages<RosterJson>(`${path}/roster?page_size=${PAGE_SIZE}`),
    ]);
    this.facts = withIndex(this.facts, events.items, roster.items);
    const best = await client.getJson<HighlightJson[]>(`${path}/highlights?top=${HIGHLIGHTS}`);
    this.facts = withHighlights(this.facts, best);
    this.#listed = before;
  }

  async #attempt(request: () => Promise<void>, signal = this.client.signal): Promise<void> {
    try {
      await request();
      this.trouble = undefined;
    } catch (error) {
      if (!signal.aborted) this.trouble = error instanceof Error ? error : new Error(String(error));
    }
  }

  #forget(tick: number, window: PackedWindow): void {
    if (this.#windows.get(tick) === window) this.#windows.delete(tick);
  }
}

async function getWindows(path: string, client: Client): Promise<number[]> {
  const windows = await client.getJson<{ tick: number }[]>(`${path}/windows`);
  return windows.map(({ tick }) => tick);
}
