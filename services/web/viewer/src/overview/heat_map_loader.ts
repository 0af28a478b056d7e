import type { TickRange } from "@reel/decoder";

import type { Match } from "../match/match.js";
import type { GuessedLevel, HeatMapRequest, HeatMapResponse } from "./heat_map_worker.js";

const MAX_WINDOWS = 40;

/**
 * Builds one map's heat map while the match plays, by sending a sample of its windows to a
 * worker.
 */
export class HeatMapLoader {
  heatMap?: GuessedLevel;

  readonly #worker = new Worker("heat_map_worker.js", { type: "module" });
  readonly #sampled = new Set<number>();
  #nextWindow?: number;
  #busy = false;

  constructor(
    private readonly match: Match,
    sideView: boolean,
  ) {
    this.#send({ header: match.header, sideView });
    this.#worker.onmessage = ({ data }: MessageEvent<HeatMapResponse | null>) => {
      this.heatMap = data ?? this.heatMap;
      this.#busy = false;
    };
  }

  /** Whether there is nothing left to do, at least until a live match has more windows. */
  get idle(): boolean {
    return !this.#busy && this.#nextWindow === undefined;
  }

  /** Sends the next window, if it has loaded and the worker is free. `map` is this map's ticks. */
  update(map: TickRange, playhead: number): void {
    if (this.#busy) return;
    this.#nextWindow ??= this.#chooseWindow(map, playhead);
    if (this.#nextWindow === undefined) return;
    const { runs, complete } = this.match.window(this.#nextWindow);
    if (!complete) return;
    this.#sampled.add(this.#nextWindow);
    this.#nextWindow = this.#chooseWindow(map, playhead);
    // Building the heat map costs more than decoding a window, and it changes less as windows add
    // up. So it is built only after 1, 2, 4… windows, and after the last.
    const wantsHeatMap =
      this.#nextWindow === undefined || Number.isInteger(Math.log2(this.#sampled.size));
    this.#busy = true;
    this.#send({ runs, wantsHeatMap });
  }

  close(): void {
    this.#worker.terminate();
  }

  /**
   * Chooses the window that is playing first, and then the one furthest from all sampled so far.
   */
  #chooseWindow(map: TickRange, playhead: number): number | undefined {
    if (this.#sampled.size >= MAX_WINDOWS) return undefined;
    const { windows, state } = this.match.metadata;
    const sealed = state === "live" ? windows.slice(0, -1) : windows;
    const candidates = sealed.filter(
      (tick) => tick >= map.from && tick <= map.to && !this.#sampled.has(tick),
    );
    if (this.#sampled.size === 0) {
      return candidates.findLast((tick) => tick <= playhead) ?? candidates.at(0);
    }
    let furthest: number | undefined;
    let furthestDistance = -1;
    for (const tick of candidates) {
      const distance = Math.min(...Array.from(this.#sampled, (other) => Math.abs(other - tick)));
      if (distance > furthestDistance) {
        furthest = tick;
        furthestDistance = distance;
      }
    }
    return furthest;
  }

  #send(request: HeatMapRequest): void {
    this.#worker.postMessage(request);
  }
}
