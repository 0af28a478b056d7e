import assert from "node:assert/strict";
import { test } from "node:test";

import { Document, type GLTF, NodeIO, Primitive, VertexLayout } from "@gltf-transform/core";
import type { Axes } from "@reel/decoder";

import { groundUnder } from "../src/level/ground.js";
import { cornersOf, countTriangles, type Triangles } from "../src/level/mesh.js";
import { readGltf } from "../src/level/read_gltf.js";
import { survey } from "../src/level/survey.js";
import { cross, subtract } from "../src/space/vector.js";

const GODOT: Axes = { up: "y", leftHanded: false, forward: "-z", pitchUp: true };
const { POINTS, LINES, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
/** The corners of a square metre of floor, anticlockwise from above. */
const [A, B, C, D] = [
  [0, 0, 0],
  [0, 0, 1],
  [1, 0, 1],
  [1, 0, 0],
];

class LevelFile {
  readonly document = new Document();
  readonly scene = this.document.createScene();
  readonly #buffer = this.document.createBuffer();

  accessor(type: GLTF.AccessorType, array: Float32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>) {
    return this.document.createAccessor("", this.#buffer).setType(type).setArray(array);
  }

  /** Adds a node with one primitive. */
  add(corners: number[][], mode = TRIANGLE_FAN) {
    const positions = this.accessor("VEC3", new Float32Array(corners.flat()));
    const primitive = this.document.createPrimitive().setAttribute("POSITION", positions);
    const mesh = this.document.createMesh().addPrimitive(primitive.setMode(mode));
    const node = this.document.createNode().setMesh(mesh);
    this.scene.addChild(node);
    return { primitive, mesh, node };
  }

  async read() {
    const writer = new NodeIO().setVertexLayout(VertexLayout.INTERLEAVED);
    return readGltf(await writer.writeBinary(this.document), GODOT);
  }
}

/** Writes a binary glTF as it is told to, where a library would correct it. */
function glbOf(json: object, binary: Uint8Array): Uint8Array {
  const words = (...values: number[]) => new Uint8Array(new Uint32Array(values).buffer);
  const text = Buffer.from(JSON.stringify(json).padEnd(1000));
  return new Uint8Array([
    ...words(0x46546c67, 2, 28 + text.length + binary.length),
    ...words(text.length, 0x4e4f534a),
    ...text,
    ...words(binary.length, 0x004e4942),
    ...binary,
  ]);
}

/** Returns each triangle's area as seen from above, which is negative if it faces down. */
function areasOf(triangles: Triangles): number[] {
  return Array.from({ length: countTriangles(triangles) }, (_, i) => {
    const [a, b, c] = cornersOf(triangles.positions, i);
    return cross(subtract(b, a), subtract(c, a)).y / 2;
  });
}

test("lists, strips and fans all face the same way, and points and lines are left out", async () => {
  const file = new LevelFile();
  file.add([A, B, C, A, C, D], TRIANGLES);
  file.add([A, B, D, C], TRIANGLE_STRIP);
  file.add([A, B, C, D], TRIANGLE_FAN);
  const indices = file.accessor("SCALAR", new Uint8Array([3, 2, 1, 3, 1, 0]));
  file.add([D, C, B, A], TRIANGLES).primitive.setIndices(indices);
  file.add([A, B, C], POINTS);
  file.add([A, B, C, D], LINES);
  assert.deepEqual(areasOf((await file.read()).solid), Array<number>(8).fill(0.5));
});

test("a shared mesh is placed by each node's parents, and a mirror keeps its front", async () => {
  const file = new LevelFile();
  const { mesh } = file.add([A, B, C, D]);
  const child = file.document.createNode().setMesh(mesh).setTranslation([3, 1, 0]);
  file.scene.addChild(file.document.createNode().setScale([-2, 4, 1]).addChild(child));
  const { solid, bounds } = await file.read();
  assert.deepEqual(areasOf(solid), [0.5, 0.5, 1, 1]);
  assert.deepEqual(bounds, { min: { x: -8, y: 0, z: 0 }, max: { x: 1, y: 4, z: 1 } });
});

test("a corner's colour is its own times its material's, and glass is set apart", async () => {
  const file = new LevelFile();
  const colours = file.accessor("VEC3", new Uint8Array(9).fill(100)).setNormalized(true);
  const paint = file.document.createMaterial().setBaseColorFactor([1, 0.5, 0, 1]);
  file.add([A, B, C]).primitive.setAttribute("COLOR_0", colours).setMaterial(paint);
  for (const mode of ["BLEND", "MASK"] as const) {
    file.add([A, B, C]).primitive.setMaterial(file.document.createMaterial().setAlphaMode(mode));
  }
  const { solid, translucent } = await file.read();
  assert.deepEqual([...solid.colours.subarray(0, 4)], [100, 50, 0, 255]);
  assert.deepEqual([solid, translucent].map(countTriangles), [1, 2]);
});

test("a level that refers to another file is refused, and nothing is fetched", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch", () => Promise.reject(new Error("fetched")));
  const json = { asset: { version: "2.0" }, buffers: [{ uri: "other.bin", byteLength: 4 }] };
  await assert.rejects(readGltf(glbOf(json, new Uint8Array(4)), GODOT), /external/);
  assert.equal(fetched.mock.callCount(), 0);
});

test("a file reads with an image inside it, and with no padding at its end, as in Godot's", async () => {
  const corners = new Uint8Array(new Float32Array([A, B, C].flat()).buffer);
  const binary = new Uint8Array([...corners, 0, 1, 2]);
  const json = {
    asset: { version: "2.0" },
    images: [{ uri: "data:image/png;base64,AAAA" }],
    buffers: [{ byteLength: binary.length }],
    bufferViews: [
      { buffer: 0, byteLength: corners.length },
      { buffer: 0, byteOffset: corners.length, byteLength: 3 },
    ],
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: 3 },
      { bufferView: 1, componentType: 5121, type: "SCALAR", count: 3 },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  };
  assert.deepEqual(areasOf((await readGltf(glbOf(json, binary), GODOT)).solid), [0.5]);
});

test("floors are the heights with much ground, and not ledges, steps or ceilings", async () => {
  const file = new LevelFile();
  const square = (height: number, side: number, corners = [A, B, C, D]) =>
    file.add(corners).node.setTranslation([0, height, 0]).setScale([side, 1, side]);
  square(0, 20);
  square(0.5, 8);
  square(4, 10);
  square(7, 1);
  square(10, 20, [D, C, B, A]);
  const { floors, ground } = survey(await file.read());
  assert.deepEqual(floors, [0, 4]);
  assert.equal(groundUnder({ x: 5, y: 3, z: 5 }, ground), 0.5);
  assert.equal(groundUnder({ x: 15, y: 5, z: 5 }, ground), 0);
  assert.equal(groundUnder({ x: 25, y: 5, z: 5 }, ground), undefined);
});
