import type { ReadResponse, Run } from "@reel/decoder";

import type { PackedWindow } from "./match.js";

/** Sorts the runs of a live stream into windows, so that each decodes on its own. */
export class StreamSorter {
  readonly #baselines: Run[] = [];
  /** Other tracks come ahead of the main one, which alone says where windows begin. */
  #ahead: Run[] = [];
  #open?: { readonly tick: number; readonly window: PackedWindow };

  constructor(private readonly windowAt: (tick: number) => PackedWindow) {}

  add({ runs, damage }: ReadResponse): void {
    for (const run of runs) {
      if (run.isBaseline) {
        this.#baselines.push(run);
        this.#fill([run]);
      } else if (run.track === 0) {
        this.#addMain(run);
      } else {
        this.#ahead.push(run);
      }
    }
    this.#open?.window.damage.push(...damage);
  }

  #addMain(run: Run): void {
    if (this.#open?.tick !== run.window) {
      if (this.#open) this.#open.window.complete = true;
      this.#open = { tick: run.window, window: this.windowAt(run.window) };
      this.#fill(this.#baselines);
    }
    this.#fill([...this.#ahead.filter(({ window }) => window === run.window), run]);
    this.#ahead = this.#ahead.filter(({ window }) => window > run.window);
  }

  #fill(runs: readonly Run[]): void {
    if (this.#open && !this.#open.window.complete) this.#open.window.runs.push(...runs);
  }
}
