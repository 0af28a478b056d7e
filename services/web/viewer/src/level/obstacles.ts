import { BufferAttribute, BufferGeometry, DoubleSide, Ray } from "three";
import { MeshBVH, type SerializedBVH } from "three-mesh-bvh";

import { distance, type Vector } from "../space/vector.js";
import { askWorker } from "./ask_worker.js";
import type { Level } from "./level.js";

const statuses = new WeakMap<Level, Obstacles | "loading" | Error>();

/** The parts of a level that block sight, arranged for casting rays. */
export class Obstacles {
  readonly #ray = new Ray();

  /** `tree` is undefined for a level that is all translucent. */
  private constructor(private readonly tree?: MeshBVH) {}

  /** The first call for a level starts building them. */
  static of(level: Level): Obstacles | "loading" | Error {
    if (!statuses.has(level)) {
      statuses.set(level, "loading");
      Obstacles.#build(level.mesh.solid.positions).then(
        (obstacles) => statuses.set(level, obstacles),
        (error: unknown) => statuses.set(level, error as Error),
      );
    }
    return statuses.get(level) ?? "loading";
  }

  static async #build(positions: Float32Array): Promise<Obstacles> {
    if (positions.length === 0) return new Obstacles();
    const worker = new Worker("obstacles_worker.js", { type: "module" });
    try {
      const tree = await askWorker<SerializedBVH>(worker, positions);
      const geometry = new BufferGeometry();
      geometry.setAttribute("position", new BufferAttribute(positions, 3));
      return new Obstacles(MeshBVH.deserialize(tree, geometry));
    } finally {
      worker.terminate();
    }
  }

  /** Returns how far along the line the first obstacle is, or undefined if the line is clear. */
  firstBetween(from: Vector, to: Vector): number | undefined {
    this.#ray.origin.copy(from);
    this.#ray.direction.copy(to).sub(from).normalize();
    return this.tree?.raycastFirst(this.#ray, DoubleSide, 0, distance(from, to))?.distance;
  }

  isClear(from: Vector, to: Vector): boolean {
    return this.firstBetween(from, to) === undefined;
  }
}
