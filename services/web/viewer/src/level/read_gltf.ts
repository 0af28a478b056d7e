// Flattens a binary glTF's scene into plain triangles.

import { Logger, type mat4, type Node, PlatformIO, Primitive } from "@gltf-transform/core";
import type { Axes } from "@reel/decoder";

import { type Box, cross, dot } from "../space/vector.js";
import { FLOATS_PER_TRIANGLE, type LevelMesh, type Triangles } from "./mesh.js";

/** The service has the same limit. */
const MAX_TRIANGLES = 2_000_000;
const WHITE = [1, 1, 1, 1];

/** One use of a primitive. A mesh that several nodes share has an instance for each. */
interface Instance {
  readonly primitive: Primitive;
  readonly matrix: mat4;
}

/** A reader that has no way to fetch anything, whatever a file refers to. */
class OfflineReader extends PlatformIO {
  protected readURI(): never {
    throw new Error("the level refers to another file");
  }

  protected resolve(_base: string, path: string): string {
    return path;
  }

  protected dirname(): string {
    return "";
  }
}

/** `axes` are those of the game that the level belongs to. Throws if the file cannot be used. */
export async function readGltf(bytes: Uint8Array, axes: Axes): Promise<LevelMesh> {
  const reader = new OfflineReader().setLogger(new Logger(Logger.Verbosity.SILENT));
  const root = (await reader.readBinary(bytes)).getRoot();
  const instances: Instance[] = [];
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  scene?.traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      if (trianglesIn(primitive) > 0) instances.push({ primitive, matrix: matrixOf(node, axes) });
    }
  });
  if (trianglesInAll(instances) > MAX_TRIANGLES) throw new Error("it has too many triangles");
  const solid = flatten(instances.filter(isSolid));
  const translucent = flatten(instances.filter((instance) => !isSolid(instance)));
  const bounds = boundsOf([solid, translucent]);
  if (bounds.min.x > bounds.max.x) throw new Error("it has no triangles");
  return { solid, translucent, bounds };
}

/**
 * Unity's exporters mirror x to make the level right-handed, where the viewer mirrors z. The two
 * results differ by half a turn about the vertical.
 */
function matrixOf(node: Node, axes: Axes): mat4 {
  const matrix = node.getWorldMatrix();
  if (!axes.leftHanded || axes.up !== "y") return matrix;
  const isRowOfXOrZ = (index: number) => index % 2 === 0;
  return matrix.map((value, index) => (isRowOfXOrZ(index) ? -value : value)) as mat4;
}

function isSolid({ primitive }: Instance): boolean {
  return (primitive.getMaterial()?.getAlphaMode() ?? "OPAQUE") === "OPAQUE";
}

function trianglesInAll(instances: readonly Instance[]): number {
  return instances.reduce((sum, { primitive }) => sum + trianglesIn(primitive), 0);
}

function trianglesIn(primitive: Primitive): number {
  const positions = primitive.getAttribute("POSITION");
  if (!positions) return 0;
  const corners = (primitive.getIndices() ?? positions).getCount();
  switch (primitive.getMode()) {
    case Primitive.Mode.TRIANGLES:
      return Math.floor(corners / 3);
    case Primitive.Mode.TRIANGLE_STRIP:
    case Primitive.Mode.TRIANGLE_FAN:
      return Math.max(0, corners - 2);
    default:
      return 0;
  }
}

/** Returns where a triangle's corners are in its primitive's list of them. */
function slotsOf(triangle: number, mode: number): number[] {
  if (mode === Primitive.Mode.TRIANGLE_FAN) return [triangle + 1, triangle + 2, 0];
  if (mode === Primitive.Mode.TRIANGLES) return [3 * triangle, 3 * triangle + 1, 3 * triangle + 2];
  const odd = triangle % 2;
  return [triangle, triangle + 1 + odd, triangle + 2 - odd];
}

function flatten(instances: readonly Instance[]): Triangles {
  const list = new TriangleList(trianglesInAll(instances));
  for (const instance of instances) list.add(instance);
  return list.finish();
}

class TriangleList {
  readonly #positions: Triangles["positions"];
  readonly #colours: Triangles["colours"];
  #corners = 0;

  constructor(capacity: number) {
    this.#positions = new Float32Array(FLOATS_PER_TRIANGLE * capacity);
    this.#colours = new Uint8ClampedArray(3 * WHITE.length * capacity);
  }

  add({ primitive, matrix }: Instance): void {
    const indices = primitive.getIndices();
    const positions = primitive.getAttribute("POSITION");
    const colours = primitive.getAttribute("COLOR_0");
    const factor = primitive.getMaterial()?.getBaseColorFactor() ?? WHITE;
    const mode = primitive.getMode();
    const count = trianglesIn(primitive);
    const isMirrored = mirrors(matrix);
    const position = [0, 0, 0];
    const colour = [...WHITE];
    for (let triangle = 0; triangle < count; triangle++) {
      const slots = slotsOf(triangle, mode);
      if (isMirrored) slots.reverse();
      for (const slot of slots) {
        const vertex = indices?.getScalar(slot) ?? slot;
        positions?.getElement(vertex, position);
        colours?.getElement(vertex, colour);
        this.#setPosition(position, matrix);
        this.#setColour(colour, factor);
        this.#corners++;
      }
      if (!this.#isLastTriangleFinite()) this.#corners -= 3;
    }
  }

  finish(): Triangles {
    return {
      positions: this.#positions.subarray(0, 3 * this.#corners),
      colours: this.#colours.subarray(0, 4 * this.#corners),
    };
  }

  #setPosition([x, y, z]: readonly number[], matrix: mat4): void {
    for (let row = 0; row < 3; row++) {
      this.#positions[3 * this.#corners + row] =
        matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row];
    }
  }

  #setColour(colour: readonly number[], factor: readonly number[]): void {
    for (let channel = 0; channel < 4; channel++) {
      this.#colours[4 * this.#corners + channel] = 255 * colour[channel] * factor[channel];
    }
  }

  #isLastTriangleFinite(): boolean {
    const end = 3 * this.#corners;
    for (let i = end - FLOATS_PER_TRIANGLE; i < end; i++) {
      if (!Number.isFinite(this.#positions[i])) return false;
    }
    return true;
  }
}

/** A transform that mirrors turns each triangle's front to its back. */
function mirrors(matrix: mat4): boolean {
  const column = (at: number) => ({ x: matrix[at], y: matrix[at + 1], z: matrix[at + 2] });
  return dot(cross(column(0), column(4)), column(8)) < 0;
}

function boundsOf(parts: readonly Triangles[]): Box {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (const { positions } of parts) {
    for (let i = 0; i < positions.length; i++) {
      min[i % 3] = Math.min(min[i % 3], positions[i]);
      max[i % 3] = Math.max(max[i % 3], positions[i]);
    }
  }
  const vector = ([x, y, z]: readonly number[]) => ({ x, y, z });
  return { min: vector(min), max: vector(max) };
}
