import type { ReadResponse, Run } from "@reel/decoder";

import type { PackedWindow } from "./match.js";

/** Splits the runs of a live stream into windows that can each be decoded on their own. */
export class StreamSplitter {
  readonly #baselines: Run[] = [];
  /** Runs of other tracks arrive early. They wait here, as only the main track begins a window. */
  #pendingRuns: Run[] = [];
  #current?: { readonly tick: number; readonly window: PackedWindow };

  constructor(private readonly windowAt: (tick: number) => PackedWindow) {}

  add({ runs, damage }: ReadResponse): void {
    for (const run of runs) {
      if (run.isBaseline) {
        this.#baselines.push(run);
        this.#append([run]);
      } else if (run.track === 0) {
        this.#addMain(run);
      } else {
        this.#pendingRuns.push(run);
      }
    }
    this.#current?.window.damage.push(...damage);
  }

  #addMain(run: Run): void {
    if (this.#current?.tick !== run.window) {
      if (this.#current) this.#current.window.complete = true;
      this.#current = { tick: run.window, window: this.windowAt(run.window) };
      this.#append(this.#baselines);
    }
    const runsOfWindow = this.#pendingRuns.filter(({ window }) => window === run.window);
    this.#append([...runsOfWindow, run]);
    this.#pendingRuns = this.#pendingRuns.filter(({ window }) => window > run.window);
  }

  #append(runs: readonly Run[]): void {
    if (this.#current && !this.#current.window.complete) this.#current.window.runs.push(...runs);
  }
}
