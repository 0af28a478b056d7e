import type { Header, MatchEvent, RosterEntry, Run, TickRange } from "@reel/decoder";

export interface Highlight {
  readonly player: string;
  readonly ticks: TickRange;
  /** Of its first event, by which its player's name and team are known. */
  readonly eventTick: number;
  readonly title: string;
}

/** What is known of a match without decoding it. It is replaced whenever any of it changes. */
export interface Facts {
  readonly state: "live" | "complete" | "abandoned";
  /** Absent until the first frame has come. */
  readonly ticks?: TickRange;
  readonly gaps: readonly TickRange[];
  /** The first tick of each. */
  readonly windows: readonly number[];
  /** Whether the roster and the events have loaded. The picture does not wait for them. */
  readonly indexed: boolean;
  readonly roster: readonly RosterEntry[];
  readonly events: readonly MatchEvent[];
  /** The best first. Absent for a file, since it is the service that ranks plays. */
  readonly highlights?: readonly Highlight[];
  /** The player whom a clip is about. */
  readonly subject?: string;
}

/** One window, still packed. The runs of a live one grow until it is complete. */
export class PackedWindow {
  readonly runs: Run[] = [];
  readonly damage: Error[] = [];
  complete = false;
}

/** A file, or a match of the service's. It is asked on every frame, so nothing here waits. */
export interface Match {
  readonly header: Header;
  readonly facts: Facts;
  /** What is keeping it from loading, or what is wrong with it as a whole. */
  readonly trouble?: Error;
  /** How far behind a live match's edge it is safe to play. */
  readonly liveLagSeconds: number;

  /** Those of the tracks that this viewer may see and the public may not. */
  readonly privateAudiences?: readonly string[];

  /** One of `facts.windows`, as far as it has come. Asking starts it loading. */
  window(tick: number): PackedWindow;
  /** Says where the playhead is, which decides whether a live stream is worth keeping. */
  playingAt?(tick: number): void;
  /** As a reader of this audience would be sent it. */
  download?(audience: string): Promise<Blob>;
}

const MOST_WINDOWS_KEPT = 200;

/** The packed windows that were asked for last. */
export class WindowCache extends Map<number, PackedWindow> {
  obtain(tick: number, load: (window: PackedWindow) => void): PackedWindow {
    const known = this.get(tick);
    const window = known ?? new PackedWindow();
    this.delete(tick);
    this.set(tick, window);
    if (known) return window;
    for (const oldest of this.keys()) if (this.size > MOST_WINDOWS_KEPT) this.delete(oldest);
    load(window);
    return window;
  }
}
