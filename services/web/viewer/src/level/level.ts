import type { Axes } from "@reel/decoder";

import type { Vector } from "../space/vector.js";
import { askWorker } from "./ask_worker.js";
import { groundUnder } from "./ground.js";
import type { ReadRequest, ReadResponse } from "./level_worker.js";
import type { LevelMesh } from "./mesh.js";
import type { Plan, PlanRequest } from "./plan.js";

/** One map's geometry. It has a worker of its own, which runs until `signal` is aborted. */
export class Level {
  private constructor(
    private readonly worker: Worker,
    private readonly contents: ReadResponse,
  ) {}

  /** `file` is a binary glTF, and is handed over to the worker. */
  static async read(file: ArrayBuffer, axes: Axes, signal: AbortSignal): Promise<Level> {
    signal.throwIfAborted();
    const worker = new Worker("level_worker.js", { type: "module" });
    signal.addEventListener("abort", () => worker.terminate());
    const request: ReadRequest = { file, axes };
    return new Level(worker, await askWorker(worker, request, [file]));
  }

  get mesh(): LevelMesh {
    return this.contents.mesh;
  }

  /** The heights of its floors, lowest first. There is at least one. */
  get floors(): readonly number[] {
    return this.contents.floors;
  }

  groundUnder(point: Vector): number | undefined {
    return groundUnder(point, this.contents.ground);
  }

  /** Wait for one plan before asking for another. */
  drawPlan(request: PlanRequest): Promise<Plan> {
    return askWorker(this.worker, request);
  }
}
