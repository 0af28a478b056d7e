import { ApiError } from "../api.js";
import type { Segment } from "../match/event_index.js";
import type { Match } from "../match/match.js";
import { sleep } from "../sleep.js";
import { Level } from "./level.js";

const MAX_LEVELS = 3;
const RETRY_MS = 5000;

/** A level, or why there is none to use. */
export type LevelStatus = Level | "loading" | "none" | Error;

interface Entry {
  status: LevelStatus;
  readonly abort: AbortController;
}

/** The levels of a match's maps. Each version of a map is fetched once, when it is first needed. */
export class LevelStore {
  /** The most recently used is last. */
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly match: Match,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => {
      for (const key of this.#entries.keys()) this.#forget(key);
    });
  }

  /** Returns the level that the match is on once `segments` have begun. */
  after(segments: readonly Segment[]): LevelStatus {
    if (!this.match.levelFile) return "none";
    const { key, tick } = this.#mapAfter(segments);
    const entry = this.#entries.get(key) ?? this.#startLoading(tick);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size > MAX_LEVELS) this.#forget(oldest);
    }
    return entry.status;
  }

  /** The tick is the first on that map, so that every viewer asks for the same cacheable URL. */
  #mapAfter(segments: readonly Segment[]): { key: string; tick?: number } {
    let { map: name, mapVersion: version } = this.match.header;
    let tick: number | undefined;
    for (const segment of segments) {
      if (!segment.map) continue;
      const keptVersion = segment.map === name ? version : "";
      const newVersion = String(segment.data.get("map_version") ?? "") || keptVersion;
      if (segment.map !== name || newVersion !== version) tick = segment.tick;
      name = segment.map;
      version = newVersion;
    }
    return { key: JSON.stringify([name, version]), tick };
  }

  #startLoading(tick: number | undefined): Entry {
    const entry: Entry = { status: "loading", abort: new AbortController() };
    void this.#load(entry, tick);
    return entry;
  }

  /** Tries again for as long as the fault is the network's or the service's. */
  async #load(entry: Entry, tick: number | undefined): Promise<void> {
    const { match } = this;
    const { signal } = entry.abort;
    while (!signal.aborted && !this.signal.aborted) {
      try {
        const file = await match.levelFile?.(tick);
        entry.status = file ? await Level.read(file, match.header.axes, signal) : "none";
        return;
      } catch (error) {
        entry.status = error instanceof Error ? error : new Error(String(error));
        const mayPass = error instanceof ApiError && (error.status === 0 || error.status >= 500);
        if (!mayPass) return;
      }
      await sleep(RETRY_MS, signal);
    }
  }

  #forget(key: string): void {
    this.#entries.get(key)?.abort.abort();
    this.#entries.delete(key);
  }
}
