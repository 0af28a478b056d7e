import type { Header, MatchEvent, RosterEntry, Run, TickRange } from "@reel/decoder";

export interface Highlight {
  readonly player: string;
  readonly ticks: TickRange;
  /** The tick of its first event. The player's name and team are looked up at this tick. */
  readonly eventTick: number;
  readonly title: string;
}

/** What is known about a match without decoding frames. Any change replaces the whole object. */
export interface MatchMetadata {
  readonly state: "live" | "complete" | "abandoned";
  /** Undefined until the first frame has arrived. */
  readonly ticks?: TickRange;
  readonly gaps: readonly TickRange[];
  /** The first tick of each window, in ascending order. */
  readonly windows: readonly number[];
  /** Whether the roster and the events have loaded. The picture does not wait for them. */
  readonly indexLoaded: boolean;
  readonly roster: readonly RosterEntry[];
  readonly events: readonly MatchEvent[];
  /** Sorted best first. Undefined for a local file, since only the service ranks plays. */
  readonly highlights?: readonly Highlight[];
  /** The player whom a clip is about. */
  readonly subject?: string;
}

/** One window that has not been decoded. Runs are appended as they arrive, until `complete`. */
export class PackedWindow {
  readonly runs: Run[] = [];
  readonly damage: Error[] = [];
  complete = false;
}

/** A local file or a match on the service. It is read on every frame, so only `download` waits. */
export interface Match {
  readonly header: Header;
  readonly metadata: MatchMetadata;
  /** The error that is keeping the match from loading, or damage that affects the whole match. */
  readonly error?: Error;
  /** How far behind a live match's edge it is safe to play. */
  readonly liveLagSeconds: number;

  /** The audiences of the tracks that this user may see and the public may not. */
  readonly privateAudiences?: readonly string[];

  /**
   * Returns as much of a window as has arrived, and starts loading it if necessary. `tick` must be
   * one of `metadata.windows`.
   */
  window(tick: number): PackedWindow;
  /** Reports the playhead's position, so that a live stream can be closed when it is not needed. */
  setPlayhead?(tick: number): void;
  /**
   * Gets the level that the match is on at `tick`, or at its start, as a binary glTF. The result is
   * undefined if none is stored.
   */
  levelFile?(tick?: number): Promise<ArrayBuffer | undefined>;
  /** Downloads the match as a reader in `audience` would receive it. */
  download?(audience: string): Promise<Blob>;
}

const MAX_CACHED_WINDOWS = 200;

/** A least-recently-used cache of packed windows, keyed by first tick. */
export class WindowCache extends Map<number, PackedWindow> {
  /** On a miss, this caches an empty window and calls `load` to fill it, now or later. */
  getOrLoad(tick: number, load: (window: PackedWindow) => void): PackedWindow {
    const known = this.get(tick);
    const window = known ?? new PackedWindow();
    // A Map keeps insertion order, so inserting the key again makes it the most recent.
    this.delete(tick);
    this.set(tick, window);
    if (known) return window;
    for (const oldest of this.keys()) {
      if (this.size > MAX_CACHED_WINDOWS) this.delete(oldest);
    }
    load(window);
    return window;
  }
}
