import type { TickRange } from "@reel/decoder";

import type { Match } from "../match/match.js";
import type { Ground } from "./heat_map.js";
import type { SurveyAnswer, SurveyRequest } from "./heat_map_worker.js";

const MOST_WINDOWS = 40;

/** Learns one map's ground from a sample of its windows, one at a time, while the match plays. */
export class Survey {
  ground?: Ground;

  readonly #worker = new Worker("worker.js", { type: "module" });
  readonly #surveyed = new Set<number>();
  #next?: number;
  #busy = false;

  constructor(private readonly match: Match) {
    this.#send({ header: match.header });
    this.#worker.onmessage = ({ data }: MessageEvent<SurveyAnswer | null>) => {
      this.ground = data ?? this.ground;
      this.#busy = false;
    };
  }

  /** Whether it has nothing to do, until a live match has more. */
  get idle(): boolean {
    return !this.#busy && this.#next === undefined;
  }

  /** Takes the next step, if it can. `map` is the ticks that are played on this map. */
  proceed(map: TickRange, playhead: number): void {
    if (this.#busy) return;
    this.#next ??= this.#choose(map, playhead);
    if (this.#next === undefined) return;
    const { runs, complete } = this.match.window(this.#next);
    if (!complete) return;
    this.#surveyed.add(this.#next);
    this.#next = this.#choose(map, playhead);
    // The ground costs more than a window does, and settles as they add up.
    const wantsGround =
      this.#next === undefined || Number.isInteger(Math.log2(this.#surveyed.size));
    this.#busy = true;
    this.#send({ runs, wantsGround });
  }

  close(): void {
    this.#worker.terminate();
  }

  /** The window that is playing, and from then on the one furthest from all that were surveyed. */
  #choose(map: TickRange, playhead: number): number | undefined {
    if (this.#surveyed.size >= MOST_WINDOWS) return undefined;
    const { windows, state } = this.match.facts;
    const sealed = state === "live" ? windows.slice(0, -1) : windows;
    const left = sealed.filter((w) => w >= map.from && w <= map.to && !this.#surveyed.has(w));
    if (this.#surveyed.size === 0) return left.findLast((w) => w <= playhead) ?? left.at(0);
    const distances = left.map((w) =>
      Math.min(...Array.from(this.#surveyed, (s) => Math.abs(s - w))),
    );
    return left.at(
      distances.reduce((best, distance, i) => (distance > distances[best] ? i : best), 0),
    );
  }

  #send(request: SurveyRequest): void {
    this.#worker.postMessage(request);
  }
}
